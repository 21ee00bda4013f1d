"""`sketchapp tables`"""

import json

from sketchapp.cli.learning import LearningOptions, watch
from sketchapp.cli.output import say
from sketchapp.learn.run import judging
from sketchapp.learn.tables import as_markdown, reproduce


def tables(*, options: LearningOptions = LearningOptions()) -> int:
    """Reproduce Tables 4.2, 4.3 and 4.4 of Du (2010), as Markdown. In full this takes hours.

    An interrupted run carries on when the same command is given again.
    """
    plan = options.plan()
    with judging("tables", plan, options.checkpoint, options.workers, options.cluster) as judge:
        found = watch(reproduce(plan, judge))
        say(json.dumps(found.rows()) if options.json else as_markdown(found))
    return 0
