"""Ask the grower whether a node of a classification tree is a leaf before any feature is scored."""

from gaintree.engine.arrays import Floats
from gaintree.engine.dataset import Dataset
from gaintree.engine.kernels.splitter import reason_to_stop
from gaintree.engine.kernels.state import new_scratch
from gaintree.engine.packing import pack_data, rules
from gaintree.engine.tree import Reason


class Stops:
    def __init__(self, dataset: Dataset) -> None:
        self._data, self._rules = pack_data(dataset, dataset.everything()), rules(dataset)
        self._scratch = new_scratch(self._data)

    def reason(self, counts: Floats, depth: int, split_nearly_pure: bool = False) -> Reason:
        """BEST if the gain table decides. `counts` has the weight of each class at the node."""
        limits = self._rules._replace(purity=0.0) if split_nearly_pure else self._rules
        present = [count for count in counts.tolist() if count]
        weight, errors = sum(present), sum(present) - max(present)
        return Reason(reason_to_stop(self._data, limits, self._scratch, len(present), weight, errors, depth))
