; The pair in the proof of Theorem 3.5 is not SDC over C: no invertible Q = [[a, b], [c, d]] makes the
; off-diagonal entries bc + ad and bd zero. It follows from the identity
;     (ad - bc)^2 = (bc + ad)^2 - 4 ac (bd),
; whose coefficients are integers: if it holds for all reals, it holds in every field.
(set-logic QF_NRA)
(set-info :status unsat)
(declare-const a Real)
(declare-const b Real)
(declare-const c Real)
(declare-const d Real)
(define-fun det () Real (- (* a d) (* b c)))
(define-fun first () Real (+ (* b c) (* a d)))
(define-fun second () Real (* b d))
(assert (not (= (* det det) (- (* first first) (* 4 a c second)))))
(check-sat)
