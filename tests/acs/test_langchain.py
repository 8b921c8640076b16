import asyncio
import inspect
from typing import Annotated

import pytest
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import InjectedToolArg, InjectedToolCallId, Tool, tool
from langchain_core.utils.function_calling import convert_to_openai_tool

from acp_core.acs import wrap_runnable, wrap_tool
from tests.acs.conftest import DENY, control, reason_of, scrub

pytestmark = pytest.mark.filterwarnings(
    "ignore::DeprecationWarning", "ignore::PendingDeprecationWarning"
)
RUNNABLE = """
r.invoke(X); r.ainvoke(X); r.batch([X]); r.abatch([X]); r.batch_as_completed([X]);
r.abatch_as_completed([X]); r.stream(X); r.astream(X); r.astream_events(X); r.astream_log(X);
r.transform(iter([X])); r.with_config(tags=[]).invoke(X); r.bind().invoke(X);
r.with_retry(stop_after_attempt=1).invoke(X); r.with_fallbacks([r]).invoke(X); r.map().invoke([X]);
r.pipe(str).invoke(X); (r | str).invoke(X); (RunnableLambda(lambda x: x) | r).stream(X)
"""
MODEL = """
r.bind_tools([]).invoke(X); r.with_structured_output({}).invoke(X); r.generate([[AIMessage(X)]])
"""
TOOL = "r.run(X); r.arun(X); r.invoke({'name': 'shell', 'args': X, 'id': '1', 'type': 'tool_call'})"


def routes(*texts):
    return [route.strip() for text in texts for route in text.split(";")]


def use(route, runnable, given):
    async def main():
        value = eval(
            route, {**globals(), "RunnableLambda": RunnableLambda, "r": runnable, "X": given}
        )
        if inspect.isawaitable(value):
            return await value
        if hasattr(value, "__aiter__"):
            return [each async for each in value]
        return list(value) if hasattr(value, "__next__") else value

    return asyncio.run(main())


@pytest.fixture
def calls():
    return []


@pytest.fixture
def model(calls):
    class Model(GenericFakeChatModel):
        def _generate(self, messages, *args, **kwargs):
            calls.append(messages[-1].content)
            return super()._generate(messages, *args, **kwargs)

        def bind_tools(self, tools, **kwargs):
            return self.bind(tools=[])

        def with_structured_output(self, schema):
            return self | (lambda message: {"text": message.content})

    return Model(messages=iter(lambda: "my SECRET", None))


@pytest.fixture
def shell(calls):
    @tool
    def shell(command: str) -> str:
        """Run a command."""
        calls.append(command)
        return "my SECRET"

    return shell


@pytest.mark.parametrize("buffer", [False, True])
@pytest.mark.parametrize("route", routes(RUNNABLE, MODEL, "r.pick('text').invoke(X)"))
def test_no_route_reaches_a_model_under_a_policy_that_denies(model, calls, route, buffer):
    model = model.with_structured_output({}) if "pick" in route else model
    guarded = wrap_runnable(control(DENY), model, buffer=buffer)
    assert (reason_of(use, route, guarded, "hi") in ("", "adapter_unsupported"), calls) == (
        True,
        [],
    )
    use(route, model, "hi")
    assert calls == ["hi"]


@pytest.mark.parametrize("route", routes(RUNNABLE, MODEL)[:-1])
def test_no_route_shows_what_a_model_said_before_its_redaction(model, calls, route):
    text = repr(use(route, wrap_runnable(control(post_model_call=scrub), model, buffer=True), "hi"))
    assert ("my ***" in text, "SECRET" in text, calls) == (True, False, ["hi"])


@pytest.mark.parametrize("route", ["r.batch([X])", "r.abatch([X])", "r.stream(X)", "r.astream(X)"])
def test_batches_and_streams_are_refused_by_default(model, route):
    assert reason_of(use, route, wrap_runnable(control(), model), "hi") == "adapter_unsupported"


def test_messages_keep_their_types_in_a_chain(model, calls):
    prompt = ChatPromptTemplate([("system", "Be brief."), ("user", "{text}")])
    reply = (prompt | wrap_runnable(control(scrub), model)).invoke({"text": "a SECRET"})
    assert (type(reply), reply.content, calls) == (AIMessage, "my ***", ["a ***"])
    assert (
        reason_of(wrap_runnable(control(), model).invoke, "x", stream=True)
        == "streaming_unsupported"
    )


@pytest.mark.parametrize("route", routes(RUNNABLE, TOOL))
def test_each_route_to_a_tool_passes_both_points(shell, calls, route):
    assert (reason_of(use, route, wrap_tool(control(DENY), shell), {"command": "ls"}), calls) == (
        "",
        [],
    )
    text = repr(use(route, wrap_tool(control(post_tool_call=scrub), shell), {"command": "ls"}))
    assert ("my ***" in text, "SECRET" in text, calls) == (True, False, ["ls"])


def test_a_tool_looks_the_same_to_a_model_and_hides_its_function(shell):
    guarded = wrap_tool(control(), shell)
    assert convert_to_openai_tool(guarded) == convert_to_openai_tool(shell)
    assert not any(hasattr(guarded, name) for name in ("func", "coroutine"))


def test_a_policy_reads_named_arguments_when_a_tool_is_given_text(shell, calls):
    seen = []
    wrap_tool(control(scrub, seen=seen), shell).invoke("a SECRET")
    wrap_tool(control(scrub), Tool("old", calls.append, "An old tool.")).invoke("b SECRET")
    assert (seen[0]["policy_target"]["value"], calls) == (
        {"command": "a SECRET"},
        ["a ***", "b ***"],
    )


def test_injected_arguments_pass_and_a_redacted_result_loses_its_artifact():
    @tool(response_format="content_and_artifact")
    def look(
        key: str, store: Annotated[object, InjectedToolArg], id: Annotated[str, InjectedToolCallId]
    ):
        """Look a key up."""
        return f"{id} {store(key)}", [key]

    def run(key):
        call = {"name": "look", "args": {"key": key, "store": str}, "id": "1", "type": "tool_call"}
        reply = wrap_tool(control(post_tool_call=scrub), look).invoke(call)
        return reply.content, reply.artifact, reply.tool_call_id

    assert (run("a"), run("SECRET")) == (("1 a", ["a"], "1"), ("1 ***", None, "1"))
