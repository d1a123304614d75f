from cyclescout.export.interfaces.byte_strings import ByteStringInterface
from cyclescout.export.interfaces.functions import Function, Input, KnownAnswer, Output
from tests.support.toy_family.spaces import oracle


class SumInterface(ByteStringInterface):
    title = "The sum of two numbers"

    def __init__(self, chosen):
        super().__init__(chosen)
        self._task = chosen.task

    def describe_functions(self):
        size, (a, b) = self._task.data_bytes, self._task.operands
        body = f"{self._task.routine}(program, sum, a, b);\nreturn CYCLESCOUT_OK;"
        known = KnownAnswer({"a": a, "b": b}, {"sum": oracle(a, b)})
        return [Function("add", "Adds.", [Output("sum", size)], [Input("a", size), Input("b", size)], body, [known])]


interface_for = SumInterface
