"""What an assignment's checks.py and kept.py are written with. See docs/writing-exercises.md."""

from .checker import Checker as Checker
from .expect import as_array as as_array
from .expect import as_labels as as_labels
from .expect import as_number as as_number
from .expect import as_parts as as_parts
from .expect import close as close
from .expect import expect as expect
from .expect import expect_partition as expect_partition
from .expect import same_partition as same_partition
from .expect import same_span as same_span
from .inputs import Draw as Draw
from .kept import Kept as Kept
from .kinds import coding as coding
from .kinds import construction as construction
from .kinds import own_numbers as own_numbers
from .questions import Question as Question
from .questions import markdown_table as markdown_table
from .questions import number as number
from .verdict import Wrong as Wrong
from .watching import DISTANCES as DISTANCES
