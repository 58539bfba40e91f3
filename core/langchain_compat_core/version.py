"""The release of langchain-core whose API this core has."""

VERSION = "1.9.6"
