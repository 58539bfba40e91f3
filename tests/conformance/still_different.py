"""The programs that do not give their own release's snapshot, by reason. A line is a program and its releases."""

# Rule 4 of docs/differences.md: the release lost data or leaked a key, and we do not.
ALONE_OR_HOSTED = {
    "A stream that was cut off passed for a whole answer, although the program asked for that to be an error.": """
        core_custom_models.a_stream_can_be_required_to_finish 0.3.30
    """,
    "The run of a cancelled model never ended: its trace was lost, and a tracer held it for ever.": """
        core_custom_models.cancelling_a_call_ends_its_runs 0.3.30
    """,
    "`dumps` wrote the keywords that a class ignored, so a key under a wrong name was saved in clear.": """
        core_serialization.empty_defaults_and_excluded_fields_are_left_out 0.0.354
    """,
    "A saved file could read any variable of the environment.": """
        core_serialization.secrets_come_from_the_environment_only_on_request 0.3.30
    """,
    "A user's dict that looked like a secret's marker was loaded as that secret.": """
        core_serialization.user_dicts_with_an_lc_key_stay_plain_data 0.0.354 0.1.20 0.2.17
    """,
    "`dumps` saved an agent's action without its tool, its input and its log.": """
        legacy_programs_agents.steps_are_dumped 0.0.240
    """,
    "With `silent_errors`, one row with too many cells lost every row of its CSV file.": """
        legacy_retrievers.directory_of_csv_and_text_files 0.0.240 0.0.354 0.1.20
    """,
}
HOSTED_ONLY = {
    "The real core's tracers and its `FileCallbackHandler` write as 1.x does.": """
        legacy_openai.file_handler_needs_no_with_block 0.0.240
        legacy_programs_chains.debug_output_of_a_chain 0.0.240 0.0.354 0.2.17
        legacy_programs_chains.debug_output_of_retrieval_and_tools 0.0.240 0.0.354 0.2.17
        legacy_programs_chains.file_handler_and_verbose 0.0.240 0.0.354 0.2.17
        legacy_programs_extras.logging_handler 0.0.354
    """,
    "The real core's tools and retrievers report their runs as 1.x does.": """
        legacy_programs_agents.tool_with_state_and_errors 0.0.240 0.0.354
        legacy_retrievers.ensemble_hands_its_members_their_configuration 0.1.20
    """,
}


def named_in(table, release):
    lines = (line.split() for text in table.values() for line in text.strip().splitlines())
    return {case for case, *releases in lines if release in releases}
