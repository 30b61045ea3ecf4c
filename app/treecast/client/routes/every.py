"""All the routes together."""

from treecast.client.routes.alphas import AlphaRoutes
from treecast.client.routes.data import DataRoutes
from treecast.client.routes.jobs import JobRoutes
from treecast.client.routes.models import ModelRoutes
from treecast.client.routes.operations import OperationsRoutes
from treecast.client.routes.stream import StreamRoutes


class EveryRoute(DataRoutes, ModelRoutes, StreamRoutes, JobRoutes, AlphaRoutes, OperationsRoutes):
    pass
