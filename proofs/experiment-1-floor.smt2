; Experiment 1: under N(0, I) inputs, the least loss of a width-2 network on x1^2 + x2^2 + x3^2 is 5/2.
;
; Two vectors of R^3 lie in a plane, so some unit vector v is orthogonal to both rows of W1. Then the
; network's matrix A has v^T A v = 0, and the error D = I - A has v^T D v = 1. The four steps below
; give loss(D) = loss(D - E) + 5/2 >= 5/2, and weights with equality. Z3 shows that none can fail.
(set-info :status unsat)
(set-logic QF_NRA)

(define-fun sq ((x Real)) Real (* x x))

; The mean of (x^T D x)^2, from E x^4 = 3, E x^2 y^2 = 1 and the vanishing of the odd moments.
(define-fun loss ((d11 Real) (d22 Real) (d33 Real) (d12 Real) (d13 Real) (d23 Real)) Real
  (+ (* 3 (+ (sq d11) (sq d22) (sq d33)))
     (* 2 (+ (* d11 d22) (* d11 d33) (* d22 d33)))
     (* 4 (+ (sq d12) (sq d13) (sq d23)))))

(declare-const v1 Real) (declare-const v2 Real) (declare-const v3 Real)
(define-fun vv () Real (+ (sq v1) (sq v2) (sq v3)))
(define-fun at-v ((d11 Real) (d22 Real) (d33 Real) (d12 Real) (d13 Real) (d23 Real)) Real
  (+ (* d11 v1 v1) (* d22 v2 v2) (* d33 v3 v3) (* 2 (+ (* d12 v1 v2) (* d13 v1 v3) (* d23 v2 v3)))))

; The network b1 (u . x)^2 + b2 (w . x)^2, and an entry of its matrix.
(declare-const b1 Real) (declare-const u1 Real) (declare-const u2 Real) (declare-const u3 Real)
(declare-const b2 Real) (declare-const w1 Real) (declare-const w2 Real) (declare-const w3 Real)
(define-fun a ((ui Real) (uj Real) (wi Real) (wj Real)) Real (+ (* b1 ui uj) (* b2 wi wj)))

; 1. v^T (I - A) v = |v|^2 - b1 (u . v)^2 - b2 (w . v)^2, which is 1 for our v.
(define-fun kernel () Bool
  (= (at-v (- 1 (a u1 u1 w1 w1)) (- 1 (a u2 u2 w2 w2)) (- 1 (a u3 u3 w3 w3))
           (- (a u1 u2 w1 w2)) (- (a u1 u3 w1 w3)) (- (a u2 u3 w2 w3)))
     (- vv (* b1 (sq (+ (* u1 v1) (* u2 v2) (* u3 v3)))) (* b2 (sq (+ (* w1 v1) (* w2 v2) (* w3 v3)))))))

; 2. With E = (5 v v^T - |v|^2 I) / 4, every D has loss(D - E) = loss(D) - 5 v^T D v + 5/2 |v|^4.
(declare-const d11 Real) (declare-const d22 Real) (declare-const d33 Real)
(declare-const d12 Real) (declare-const d13 Real) (declare-const d23 Real)
(define-fun square-completed () Bool
  (= (loss (- d11 (/ (- (* 5 v1 v1) vv) 4)) (- d22 (/ (- (* 5 v2 v2) vv) 4)) (- d33 (/ (- (* 5 v3 v3) vv) 4))
           (- d12 (/ (* 5 v1 v2) 4)) (- d13 (/ (* 5 v1 v3) 4)) (- d23 (/ (* 5 v2 v3) 4)))
     (+ (loss d11 d22 d33 d12 d13 d23) (* (- 5) (at-v d11 d22 d33 d12 d13 d23)) (* (/ 5 2) vv vv))))

; 3. No loss is negative.
(define-fun non-negative () Bool (>= (loss d11 d22 d33 d12 d13 d23) 0))

; 4. The network 5/4 x1^2 + 5/4 x2^2 attains the bound.
(define-fun attained () Bool (= (loss (- 1 (/ 5 4)) (- 1 (/ 5 4)) 1 0 0 0) (/ 5 2)))

(assert (not (and kernel square-completed non-negative attained)))
(check-sat)
