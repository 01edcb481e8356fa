"""One adapter for each LMS. To add another, subclass `Lms` and list it here."""

from autograder.lms.adapter import Lms
from autograder.lms.adapters.blackboard import Blackboard
from autograder.lms.adapters.brightspace import Brightspace
from autograder.lms.adapters.canvas import Canvas
from autograder.lms.adapters.gradescope_export import Gradescope
from autograder.lms.adapters.moodle import Moodle
from autograder.lms.adapters.plain import Plain

# They are tried in this order, so the looser patterns come last.
SYSTEMS: tuple[Lms, ...] = (Gradescope(), Moodle(), Blackboard(), Brightspace(), Canvas())
PLAIN: Lms = Plain()  # for whatever none of those wrote
BY_NAME = {lms.name: lms for lms in (*SYSTEMS, PLAIN)}
