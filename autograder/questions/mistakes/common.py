"""Mistakes that recur across questions. A question says what each `gives` there."""

from autograder.questions.mistakes.mistake import Mistake

SWAPPED = Mistake(
    "x and y swapped",
    "This is the result with x and y in each other's places. Which variable is being predicted, "
    "and which does the predicting?",
)
WRONG_VARIABLE = Mistake(
    "wrong variable",
    "This is the result for another column than the one in the question. Check the column names.",
)
FULL_DATA = Mistake(
    "full data for own sample",
    "This is the result for the full table. The question asks about your own sample, `mine`.",
)
DIFFERENT_ROWS = Mistake(
    "models on different rows",
    "One of your two models was fitted to the full table, and the other to `mine`. Their scores "
    "can be compared only on the same rows.",
)
STORED_AS_INTEGERS = Mistake(
    "decimals cut off",
    "Some decimals were cut off on the way. An array that is made from whole numbers, as by "
    "`np.full(n, 1)` or `np.zeros_like` of counts, can hold nothing else. Start from `np.zeros`.",
)
NO_INTERCEPT = Mistake(
    "no intercept",
    "This is the result for a line forced through the origin. The model needs an intercept, "
    "which in a design matrix is the column of ones.",
)
WRONG_FAMILY = Mistake(
    "wrong family",
    "This comes from another kind of regression than the one in the question. What kind of "
    "response is it: a measurement, a yes or no, or a count?",
)
OTHER_LEVEL = Mistake(
    "other level of the outcome",
    "This is the result for the outcome's other level, so every sign is reversed. Code the level "
    "that the question asks about as 1, and the other as 0.",
)
LOG_FORGOTTEN = Mistake(
    "log forgotten",
    "A variable that should be on the log scale went in as it is. Wrap it in `np.log`.",
)
TERM_MISSING = Mistake(
    "term missing",
    "This comes from a model that leaves out a term. Compare your formula with the question.",
)
EXTRA_TERM = Mistake(
    "extra term",
    "This comes from a model with a term that the question does not ask for.",
)
FACTOR_AS_NUMBER = Mistake(
    "factor as a number",
    "A variable that names groups went in as a number, which forces the groups onto one slope. "
    "Give each group its own coefficient, as `C(...)` does.",
)
WRONG_WEIGHTS = Mistake(
    "wrong weights",
    "This comes from other weights than those in the question. A row's weight is one over its "
    "variance, and not over its standard deviation.",
)
WRONG_OFFSET = Mistake(
    "wrong offset",
    "This comes from a fit without the question's offset. `offset=` takes the log of the exposure, "
    "and `exposure=` takes the log for you.",
)
NOT_CENTERED = Mistake(
    "no centering",
    "This is what comes out when the mean is not subtracted first. The formula works with "
    "deviations from the mean.",
)
INTERCEPT_FOR_SLOPE = Mistake(
    "intercept for slope",
    "This is the intercept. The slope is the coefficient that multiplies the predictor.",
)
SLOPE_FOR_INTERCEPT = Mistake(
    "slope for intercept",
    "This is the slope. The intercept is the line's height where the predictor is zero.",
)
COEFFICIENTS_REVERSED = Mistake(
    "coefficients reversed",
    "The intercept and the slope have changed places. The intercept comes first, and the slope is "
    "the one that multiplies x.",
)
INTERCEPT_LEFT_OUT = Mistake(
    "intercept left out",
    "This uses the slope times x alone. A fitted value starts from the intercept.",
)
R_FOR_SLOPE = Mistake(
    "r for slope",
    "The correlation stands where the slope belongs. The correlation has no units; the slope is "
    "in units of y per unit of x.",
)
R_FOR_R_SQUARED = Mistake(
    "r for R²",
    "This is the correlation, or its size. What has to be done to r to make it a share of the "
    "variation?",
)
R_SQUARED_FOR_R = Mistake(
    "R² for r",
    "This is R², which is never negative. The question asks for a number that keeps the "
    "direction of the relationship.",
)
ADJUSTED = Mistake(
    "adjusted for plain R²",
    "This is adjusted R². Plain R² compares the sums of squares themselves, with no degrees of "
    "freedom.",
)
UNEXPLAINED = Mistake(
    "unexplained share",
    "This is the share of the variation that the line leaves unexplained. R² is the other part.",
)
VARIANCE_FOR_SIGMA = Mistake(
    "variance for sigma",
    "This is the residual variance, which is in squared units. One more step brings it back to "
    "the units of y.",
)
VARIANCE_FOR_SD = Mistake(
    "variance for standard deviation",
    "A variance stands where a standard deviation belongs, so the units do not cancel.",
)
N_FOR_N_MINUS_1 = Mistake(
    "n for n − 1",
    "Your standard deviation divides by n, which is NumPy's default. The sample standard "
    "deviation divides by n − 1: look at `ddof`.",
)
MIXED_DIVISORS = Mistake(
    "n and n − 1 mixed",
    "One piece of your formula divides by n and another by n − 1, so they do not cancel. `np.var` "
    "and `np.std` divide by n; `np.cov` and pandas divide by n − 1.",
)
N_FOR_N_MINUS_2 = Mistake(
    "n for n − 2",
    "Your result is a little too small, because the sum of squares is divided by n. How many "
    "degrees of freedom are left after fitting a line?",
)
N_MINUS_1_FOR_N_MINUS_2 = Mistake(
    "n − 1 for n − 2",
    "Your result is a little too small, because the sum of squares is divided by n − 1, as for a "
    "standard deviation. That allows for one estimate. How many does a line have?",
)
ABSOLUTE = Mistake(
    "absolute for squared residuals",
    "You add up the residuals' absolute values. Least squares gets rid of their signs another way.",
)
RESIDUAL_REVERSED = Mistake(
    "residual reversed",
    "The subtraction is the wrong way round. A residual is positive when the observed value lies "
    "above the line.",
)
FITTED_FOR_RESIDUAL = Mistake(
    "fitted value for residual",
    "This is the fitted value. The residual is how far the observed value lies from it.",
)
ROUNDED_EARLY = Mistake(
    "rounding too early",
    "Your method is right, but a number was rounded before it was used, and the error carried "
    "through. Compute with the unrounded values, and round only what you report.",
)
RATIO_INVERTED = Mistake(
    "ratio upside down",
    "The two standard deviations have changed places. Follow the units: which must cancel?",
)

# The rest can be recognised from the right result alone, so every question looks for them.
ROUNDED = Mistake(
    "result rounded",
    "Your result is the right one, rounded too far. Keep every digit, and round only to print.",
)
SIGN_LOST = Mistake(
    "sign lost",
    "Your result has the right size but is never negative. An absolute value, a square root or a "
    "dropped minus has lost the sign.",
)
SIGN_REVERSED = Mistake(
    "sign reversed",
    "Your result has the right size and the opposite sign. Is a subtraction the wrong way round?",
)
PERCENTAGE = Mistake(
    "percentage for share",
    "Your result is 100 times too large, as a percentage would be. Give a share between 0 and 1.",
)
