"""The HTML report of `reproduce`. It stands apart because what it imports takes seconds to load."""

from cyclescout.app.reports.charts import paper, routines
from cyclescout.app.reports.templating import render
from cyclescout.families.paper_rsa.reproduction import Reproduction
from cyclescout.families.paper_rsa.reproduction.paper import CITATION


def as_html(found: Reproduction) -> bytes:
    graph = routines.call_graph(found.call_graph, "Figure 4: the call graph of the winner that encrypts")
    return render("reproduction_report.html", found=found, paper=paper, call_graph=graph, citation=CITATION).encode()
