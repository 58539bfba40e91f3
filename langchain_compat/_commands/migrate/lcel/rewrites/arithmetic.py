"""`LLMMathChain`: a model writes an expression, and a short function works it out from its syntax tree."""

from __future__ import annotations

from langchain_compat._commands.export.code import call_of, dict_of, piped
from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.plan import Body, Plan, Values
from langchain_compat._commands.migrate.lcel.prompts import default_prompt, users_prompt
from langchain_compat._commands.migrate.lcel.rewrites.memory import with_memory
from langchain_compat._commands.migrate.lcel.rewrites.stop_words import answering
from langchain_compat._commands.migrate.lcel.templates import Templates

_CALCULATE = '''
    def calculate(node):
        """Work out the arithmetic that a model wrote. None of it is run as code."""
        signs = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv"}
        signs |= {ast.FloorDiv: "floordiv", ast.Mod: "mod", ast.UAdd: "pos", ast.USub: "neg"}
        functions = r"(arc)?(sin|cos|tan)h?|arctan2|sqrt|exp|log(2|10)?|abs|floor|ceil"
        match node:
            case ast.Constant(int() | float() as number):
                return number
            case ast.Name("pi" | "e" as name):
                return getattr(math, name)
            case ast.UnaryOp(sign, operand) if type(sign) in signs:
                return getattr(operator, signs[type(sign)])(calculate(operand))
            case ast.BinOp(left, sign, right) if type(sign) in signs:
                return getattr(operator, signs[type(sign)])(calculate(left), calculate(right))
            case ast.BinOp(left, ast.Pow(), right):
                base, exponent = calculate(left), calculate(right)
                math.pow(base, exponent)  # Fails at once where the next line would take for ever.
                return base**exponent
            case ast.Call(ast.Name(name), arguments, []) if re.fullmatch(functions, name):
                function = getattr(math, name.replace("arc", "a").replace("abs", "fabs"))
                return float(function(*(calculate(it) for it in arguments)))
        raise ValueError(f"{ast.unparse(node)} is not arithmetic")
'''
_ANSWER = r"""
    def math_answer(reply):
        print(f"\033[32;1m\033[1;3m{reply}\033[0m", end="")  # if verbose
        reply = reply.strip()
        if found := re.match(r"```text(.*?)```", reply, re.DOTALL):
            try:
                result = $calculate(ast.parse(found[1].strip(), mode="eval").body)
            except (ArithmeticError, SyntaxError, TypeError) as error:
                raise ValueError(f"Cannot work out {found[1]}: {error}") from error
            print(f"\nAnswer: \033[33;1m\033[1;3m{result}\033[0m", end="")  # if verbose
            return f"Answer: {result}"
        if "Answer:" not in reply:
            raise ValueError(f"unknown format from LLM: {reply}")
        return reply if reply.startswith("Answer:") else "Answer: " + reply.rpartition("Answer:")[2]
"""


def math_chain(made: Construction) -> Plan:
    options = made.arguments("llm prompt" if "." in made.kind else "")
    node, verbose = options.get("prompt"), options.fixed("verbose")
    prompt = users_prompt(made, node) if node else default_prompt(made, "MATH_PROMPT", "llm_math.prompt:PROMPT")
    made.pieces["prompt"] = node or prompt.code
    ask = made.bind("write_expression", piped(prompt.code, *answering(made, options.need("llm"), ["```output"])))
    key, output = options.fixed("input_key", "question"), options.fixed("output_key", "answer")

    def steps(body: Body, values: Values) -> Values:
        templates = Templates(body, verbose=verbose)
        templates.parts["calculate"] = templates.define(_CALCULATE)
        with body.announced("LLMMathChain" if verbose else None):
            if verbose:
                body.write(f'print({values[key]}, end="")')
            reply = body.assign("reply", body.invoke(ask, dict_of({"question": values[key]})))
            answer = call_of(templates.define(_ANSWER), reply)
            return {output: body.assign("answer", answer) if verbose else answer}

    return with_memory(made, options, Plan((key,), (output,), steps=steps))
