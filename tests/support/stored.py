"""A market put straight into a database, with no server."""

from tests.support.market import Market
from treecast.contract.observations import UploadQuery
from treecast.services.ingest.uploads import ingest


def store_market(database):
    frame = Market(api=None).frame
    for columns, kind in ((["target"], "return"), (["a", "b", "c"], "indicator")):
        ingest(database, frame[columns].to_csv().encode(), "text/csv", UploadQuery(kind=kind))
