"""From a raw table to clusters that can be defended. The rule is in rule.py."""

from .chains import Chains as Chains
from .estimator import Analysis as Analysis
from .estimator import analyze as analyze
from .preparing import prepare as prepare
from .valleys import JoinedMixture as JoinedMixture
