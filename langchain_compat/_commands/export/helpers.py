"""Functions that both `export` and `migrate` write out as they stand."""

MOST_COLLAPSE_ROUNDS = 20
"""LangChain went on for ever, at the user's expense, when a model's summaries got no shorter."""

GROUP_DOCS = '''
    def group_docs(docs, fits):
        """Cut the documents into runs that each fit in one prompt."""
        groups = [[]]
        for doc in docs:
            if fits([*groups[-1], doc]):
                groups[-1].append(doc)
            elif groups[-1]:
                groups.append([doc])
            else:
                raise ValueError("A single document is too long for the prompt.")
        return groups
'''
MERGE_METADATA = """
    def merge_metadata(docs):
        merged = {}
        for doc in docs:
            for key, value in doc.metadata.items():
                merged[key] = f"{merged[key]}, {value}" if key in merged else str(value)
        return merged
"""
