"""The names that people give things. A name only suggests a binding; probing confirms it."""

from __future__ import annotations

import re
from functools import lru_cache

_TRAIN = "(train(ing)?)?"

# What a parameter is for. Names are matched whole, in lower case and without underscores.
ROLES = {
    "X": rf"{_TRAIN}(xs?|data(set|mat(rix|in)?|arr|x|points)?|features?(mat(rix)?|vectors|set)?"
    rf"|inputs?(data|vectors|vecs)?|samples?|points|examples|xdata|xmat|xarr|instances){_TRAIN}",
    "y": rf"{_TRAIN}(ys?|t|(class|data)?labels?(mat|arr|list|set)?|targets?|outputs?"
    rf"|classes|ydata|datay|ytrue){_TRAIN}",
    "queries": r"(x|data|points?|features)?(new|test|query|pred)(x|data|points?|features)?",
    "kernel": r"k(ern(el)?)?(fn|func(tion)?|type|name|option)|kern(el)?",
    "gram": r"gram(mat(rix)?)?|kernelmat(rix)?|kmat",
    "eta": r"eta0?|lr|l?rate|learn(ing)?(rate|step)|step(size)?|alpha|r|l",
    "C": r"c|cost|penalty|boxconstraint|c(param|value)",
    "lambda": r"la?mb?da?(param(eter)?)?|lam|reg(ulari[sz]ation)?(param|strength|term)?|l2",
    "tol": r"(kkt)?(tol(er(ance)?)?)|kktthr",
    "epsilon": r"eps(ilon)?",
    "budget": r"(max(imum)?|n|num(ber)?(of)?|nb|noof)?(iter(ation)?s?|its?|epochs?|steps|pass(es)?|loops?|rounds"
    r"|updates|sweeps)(max|num|count|limit)?|tmax",
    "gamma": r"(rbf|kernel)?gamma",
    "sigma": r"sigma|bandwidth|lengthscale|width|std",
    "degree": r"(poly)?(deg(ree)?|power|order)|p|q",
    "coef0": r"coef0?|coeff|const(ant)?|offset|c0",
    "d": r"(n|num(ber)?(of)?|noof)(features|inputs|dims?)|(input|feature)?(dim(ension)?s?|size|num|length)",
    "n": r"(n|num(ber)?(of)?)(samples|points)",
    "intercept": r"(fit|use|add|with|has|include|learn)(intercept|bias)",
    "seed": r"(random)?seed|randomstate",
}

# What an attribute, or an entry of a returned dict, holds.
OUTPUTS = {
    "alpha": r"(sv|support(vector)?)?(a|al(ph)?as?|alph|lam(b?das?)?|mus?|(lagr(ange)?)?multipliers|dualcoefs?|counts"
    r"|mistakes?(counts?)?)(sv|vec(tor)?)?",
    "w": r"w|ws|weights?(vec(tor)?)?|theta|coefs?|coefficients|beta|omega",
    "b": r"b|bias(term)?|intercept|w0|theta0|b0|beta0|offset|rho|thresh(old)?",
    "support": r"(support.*|sv.*|.*svs?|.*(idx|ind|indices|index|mask))",
}

# What a function or class is. These are searched for in the words of its name.
KINDS = {
    "other": r"\b(plot|draw|show|visuali[sz]e|test|demo|main|load|split|generate|make data|accuracy|score|eval\w*|cross"
    r"|predict\w*|classify|loss|error|cost|grad(ient)?|update|step|adaline|logistic|regress\w*|mlp|multi\w*|layer|network|svr"
    r"|voted?|averaged?|one vs|ov[aor])\b",
    "svm": r"sv[mc]|\bsmo|support vector|pegasos|max margin",
    "perceptron": r"percep|\bpla\b",
    "trainer": r"\b(fit|train\w*|learn|solve|optimi[sz]e|dual|primal)\b",
}
TRAINING_METHODS = r"fit|train|(fit|train)\w+|learn|solve|smo\w*|optimi[sz]e|run|dual\w*|primal\w*"
PREDICTORS = r"predict|classify|predict\w+|decisionfunction|project"
MODEL = r"(trained|fitted)?(model|svm|clf|classifier|perceptron)"  # a parameter for whatever training returned

KERNELS = {"linear": r"linear|\bdot\b", "polynomial": r"poly", "rbf": r"rbf|gauss|radial", "sigmoid": r"sigmoid|tanh"}
KERNEL_STRINGS = {
    "linear": ("linear", "lin", "Linear"),
    "rbf": ("rbf", "gaussian", "gauss", "RBF", "Gaussian"),
    "polynomial": ("poly", "polynomial", "Polynomial"),
}


def squash(name: str) -> str:
    return name.lower().replace("_", "")


def _whole(table: dict[str, str], name: str) -> str | None:
    return next((key for key, pattern in table.items() if re.fullmatch(pattern, squash(name))), None)


@lru_cache(maxsize=1024)
def role(name: str) -> str | None:
    return {"T": "budget", "K": "gram", "N": "n"}.get(name) or _whole(ROLES, name)


@lru_cache(maxsize=1024)
def output(name: str) -> str | None:
    return _whole(OUTPUTS, name)


def mentions(table: dict[str, str], name: str) -> str | None:
    """The first entry that the words of a snake_case or CamelCase name mention."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_\d]+", " ", name).lower()
    return next((key for key, pattern in table.items() if re.search(pattern, words)), None)


def preferred(pattern: str, names: list[str]) -> list[str]:
    """The names that match, in the order of the pattern's alternatives."""
    alternatives = re.split(r"\|(?![^(]*\))", pattern)
    return list(dict.fromkeys(name for each in alternatives for name in names if re.fullmatch(each, squash(name))))
