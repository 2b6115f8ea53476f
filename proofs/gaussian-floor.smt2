; The algebra of steps 4 and 5 of gaussian-floor.md, for every width m. Z3 shows that neither can fail.
(set-info :status unsat)
(set-logic QF_NRA)

(declare-const m Real)
(assert (>= m 0))

; (m + 2) / 2 times the loss, for dropped eigenvalues with this sum of squares and this sum.
(define-fun cost ((squares Real) (sum Real)) Real (+ (* (+ m 2) squares) (* sum sum)))

; The eigenvalues a and c, and the sum of squares and the sum of the other dropped ones.
(declare-const a Real) (declare-const b Real) (declare-const c Real)
(declare-const squares Real) (declare-const sum Real)
(define-fun dropping ((x Real) (y Real)) Real (cost (+ squares (* x x) (* y y)) (+ sum x y)))

; 4. If a < b < c, then dropping b in place of a or in place of c costs less.
(define-fun swap () Bool
  (=> (< a b c) (or (< (dropping b c) (dropping a c)) (< (dropping a b) (dropping a c)))))

; 5. Dropping c in place of a changes the cost by (c - a) times the slope.
(define-fun slide () Bool
  (= (- (cost (+ squares (* c c)) (+ sum c)) (cost (+ squares (* a a)) (+ sum a)))
     (* (- c a) (+ (* (+ m 1) (+ a c)) (* 2 (+ sum a c))))))

(assert (not (and swap slide)))
(check-sat)
