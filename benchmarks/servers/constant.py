"""A model for MLServer that answers with a constant."""

from mlserver import MLModel
from mlserver.types import InferenceRequest, InferenceResponse, ResponseOutput


class Constant(MLModel):
    async def load(self) -> bool:
        self._outputs = [ResponseOutput(name="estimate", shape=[1], datatype="FP64", data=[0.01])]
        return True

    async def predict(self, payload: InferenceRequest) -> InferenceResponse:
        return InferenceResponse(model_name=self.name, outputs=self._outputs)
