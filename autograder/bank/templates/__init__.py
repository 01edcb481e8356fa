"""The templates. To add one, write a function and list it in its module's TEMPLATES."""

from autograder.bank.templates import (
    comparing,
    estimating,
    explaining,
    fitting,
    interpreting,
    predicting,
    sampling,
    testing,
)

# An assignment's headings, in order, with the templates that stand under each.
SECTIONS = {
    "The model": fitting.TEMPLATES,
    "Say what it means": interpreting.TEMPLATES,
    "Use the model": predicting.TEMPLATES + comparing.TEMPLATES + testing.TEMPLATES,
    "Write it yourself": estimating.TEMPLATES,
    "Your own sample": sampling.TEMPLATES,
    "Think it over": explaining.TEMPLATES,
}
TEMPLATES = {template.id: template for section in SECTIONS.values() for template in section}
