"""Reference answers for the flawed solutions."""

import sympy as sp

from course_utils.algebra import Sum, arrays, indices, sizes

eps = sp.symbols("eps", positive=True)
eta = sp.symbols("eta", real=True)
y = sp.symbols("y", real=True)
k, N = sp.symbols("k N", positive=True)
f, r = sp.symbols("f r", positive=True)

regret_wrong_line = 4
regret_repair = (1 - 2 * eps) ** 2

coin_wrong_line = 4
coin_A = sp.log(1 + sp.exp(eta))
coin_H = 0

count_wrong_line = 2
count_repair = -sp.log(sp.factorial(y))

limit_wrong_line = 3
limit_repair = k * sp.log(2) / N

flip_wrong_line = 3
flipped_fpr = 1 - f
flipped_tpr = 1 - r

hessian_wrong_line = 3

R, D = sizes("R D")
n = indices("n", R)
i, j = indices("i j", D)
u = arrays("u", D)
v = arrays("v", R)
X = arrays("X", R, D)
M = arrays("M", D, D)

hessian_repair_steps = [
    Sum(u[i] * M[i, j] * u[j], i, j),
    Sum(v[n] * u[i] * X[n, i] * X[n, j] * u[j], i, j, n),
    Sum(v[n] * Sum(u[i] * X[n, i], i) ** 2, n),
]
