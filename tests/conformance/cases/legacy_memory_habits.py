"""What programs did to a memory beyond loading and saving."""

import asyncio
import copy

from kit import digest, pinned, raises


def model(*replies):
    from langchain.llms.base import LLM

    prompts, queue = [], list(replies)

    class Scripted(LLM):
        @property
        def _llm_type(self):
            return "scripted"

        def _call(self, prompt, stop=None, run_manager=None, **kwargs):
            prompts.append(digest(prompt))
            return queue.pop(0) if queue else f"reply {len(prompts)}"

        def get_num_tokens(self, text):
            return len(text.split())

    return Scripted(), prompts


def filled(memory, turns=3):
    for turn in range(turns):
        memory.save_context({"input": f"question {turn}"}, {"output": "answer " * (turn + 1)})
    return memory


def case_messages_are_replaced_and_edited_in_place():
    from langchain.memory import ConversationBufferMemory

    memory = filled(ConversationBufferMemory(return_messages=True))
    memory.chat_memory.messages = memory.chat_memory.messages[2:]
    memory.buffer.pop()
    memory.return_messages = False
    return memory.buffer


def case_dict_lists_the_settings_and_messages():
    from langchain.memory import ConversationBufferWindowMemory

    fields = filled(ConversationBufferWindowMemory(k=1), 1).dict()
    return [message["content"] for message in fields.pop("chat_memory")["messages"]], fields


def case_unknown_keywords_are_ignored():
    from langchain.memory import ConversationBufferMemory

    return filled(ConversationBufferMemory(k=1, llm="x", max_token_limit=3), 2).buffer


def case_a_deep_copy_goes_its_own_way():
    from langchain.memory import ConversationBufferMemory

    memory = filled(ConversationBufferMemory(), 1)
    return filled(copy.deepcopy(memory), 1).buffer, memory.buffer


def case_token_buffer_at_every_limit():
    from langchain.memory import ConversationTokenBufferMemory

    memories = [filled(ConversationTokenBufferMemory(llm=model()[0], max_token_limit=n), 5) for n in range(1, 40)]
    return [len(memory.chat_memory.messages) for memory in memories]


def case_summary_buffer_is_restored_by_hand():
    from langchain.memory import ConversationBufferMemory, ConversationSummaryBufferMemory

    llm, prompts = model()
    memory = ConversationSummaryBufferMemory(llm=llm, max_token_limit=7, moving_summary_buffer="Earlier.")
    memory.chat_memory.messages = filled(ConversationBufferMemory()).chat_memory.messages
    before = memory.load_memory_variables({})
    memory.prune()
    return (
        before,
        memory.load_memory_variables({}),
        memory.predict_new_summary(memory.chat_memory.messages, ""),
        prompts,
    )


def case_summary_comes_as_the_chosen_message():
    from langchain.memory import ConversationSummaryBufferMemory
    from langchain.schema import AIMessage

    settings = {"max_token_limit": 5, "summary_message_cls": AIMessage, "return_messages": True}
    memory = filled(ConversationSummaryBufferMemory(llm=model()[0], **settings))
    return [[message.type, message.content] for message in memory.load_memory_variables({})["history"]]


def case_subclass_picks_its_own_output():
    from langchain.memory import ConversationBufferMemory

    class Answers(ConversationBufferMemory):
        def _get_input_output(self, inputs, outputs):
            return inputs["q"], outputs["answer"]

    memory = Answers()
    memory.save_context({"q": "Why?", "x": 1}, {"answer": "So.", "sources": []})
    return memory.buffer


def case_string_buffer_refuses_messages_and_two_outputs():
    from langchain.memory import ConversationStringBufferMemory as Memory

    return (
        raises(lambda: Memory(return_messages=True), "return_messages must be False"),
        raises(lambda: Memory().save_context({"a": "1"}, {"b": "2", "c": "3"}), "One output key expected"),
    )


def case_triples_are_picked_out_of_a_reply():
    from langchain.graphs.networkx_graph import get_entities, parse_triples

    replies = [" NONE\n", "", "(a, b, c)<|> (d, e)<|>\n(f, g, h) ", "(a, b, c, d)"]
    return [[[list(triple) for triple in parse_triples(reply)], get_entities(reply)] for reply in replies]


@pinned("0.3.30")
def case_async_twins():
    from langchain.memory import ConversationSummaryBufferMemory

    async def talk(memory):
        for word in "abc":
            await memory.asave_context({"input": word}, {"output": word})
        shown = await memory.abuffer()
        await memory.aclear()
        return shown, await memory.aload_memory_variables({})

    llm, prompts = model()
    return asyncio.run(talk(ConversationSummaryBufferMemory(llm=llm, max_token_limit=4))), prompts
