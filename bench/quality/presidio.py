"""Presidio's spans with the named spaCy model. Reads a JSON list of texts and writes a list of span lists."""

import json
import sys

import tldextract

# Its e-mail recognizer would otherwise fetch the public suffix list.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import NlpEngineProvider

model = sys.argv[1]
language = model[:2]
__import__(model)  # Fails if it is missing, where Presidio would download it.

# Everything else stays at Presidio's defaults.
defaults = NlpEngineProvider().nlp_configuration
provider = NlpEngineProvider(nlp_configuration={**defaults, "models": [{"lang_code": language, "model_name": model}]})
analyzer = AnalyzerEngine(nlp_engine=provider.create_engine(), supported_languages=[language])


def spans(text):
    def units(at):
        return len(text[:at].encode("utf-16-le")) // 2

    found = analyzer.analyze(text, language=language)
    return [{"type": span.entity_type, "start": units(span.start), "end": units(span.end)} for span in found]


json.dump([spans(text) for text in json.load(sys.stdin)], sys.stdout)
