"""Writes reference.json: what PyTorch gives for the catalog's models, which local.real.ts compares with Doorward's graph.

Run it again after a change to the catalog. It needs torch and transformers:
doorward models --json | python test/real/reference.py > test/real/reference.json
"""

import json
import sys

import torch
import transformers

# The long text reaches MPNet's farthest class of distance.
TEXTS = ["Wie spät ist es in Köln? 東京は今何時ですか", "You fool, the café closes at 9, so hurry up! " * 12]
torch.set_grad_enabled(False)
torch.set_num_threads(1)

expected = {}
for entry in json.load(sys.stdin):
    if "names" in entry["uses"]:
        continue
    scores_labels = "moderation" in entry["uses"]
    loader = transformers.AutoModelForSequenceClassification if scores_labels else transformers.AutoModel
    model = loader.from_pretrained(entry["folder"]).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(entry["folder"])
    rows = []
    for text in TEXTS:
        output = model(**tokenizer(text, return_tensors="pt"))[0][0]
        values = output.sigmoid() if scores_labels else torch.nn.functional.normalize(output.mean(0), dim=0)
        rows.append([round(value, 6) for value in values[:6].tolist()])
    expected[entry["name"]] = rows
json.dump({"texts": TEXTS, "expected": expected}, sys.stdout, ensure_ascii=False)
