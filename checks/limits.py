"""Every tolerance that decides a verdict. Each is well above the worst that right code shows."""

FORMULA = 1e-5  # a value with a closed form, relative to the largest one beside it; float32 arithmetic passes
ROUNDING = 1e-9  # what float64 arithmetic can leave of a true zero

FEASIBLE = 1e-3  # the box and sum(alpha y), relative to the size of the alphas
OPTIMAL = 1e-3  # an objective's distance from the optimum, relative to it
PRIMAL_OPTIMAL = 3e-3  # the same for the primal, in which a solver's tolerance shows at first order
APPROXIMATE = 0.1  # the same for a sub-gradient solver
ON_BOUND = 1e-3  # an alpha this near a bound, relative to the largest alpha, counts as on it
MARGIN = 1e-2  # how far y f(x) may be from where complementary slackness puts it

FALSE_ALARM = 1e-12  # the chance that one entry of a right random feature map misses its bound

SLIGHT = 3  # a miss of up to this many times its limit can be a sound solver's own threshold
GROSS = 30  # a miss of this many times its limit is not noise
