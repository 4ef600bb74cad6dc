"""Export a Hugging Face classifier to the folder layout that localGuard and localNer load.

Usage: python export.py MODEL FOLDER
"""

import sys
from pathlib import Path

import torch
import transformers

name, folder = sys.argv[1], Path(sys.argv[2])
architecture = transformers.AutoConfig.from_pretrained(name).architectures[0]
model = getattr(transformers, architecture).from_pretrained(name, attn_implementation="eager").eval()
tokenizer = transformers.AutoTokenizer.from_pretrained(name)

(folder / "onnx").mkdir(parents=True, exist_ok=True)
model.config.save_pretrained(folder)
tokenizer.save_pretrained(folder)

inputs = ["input_ids", "attention_mask"]
sample = tokenizer("A short sample.", return_tensors="pt")
per_token = architecture.endswith("ForTokenClassification")
torch.onnx.export(
    model,
    tuple(sample[key] for key in inputs),
    folder / "onnx" / "model.onnx",
    input_names=inputs,
    output_names=["logits"],
    dynamic_axes={key: {1: "tokens"} for key in inputs + ["logits"] * per_token},
    dynamo=False,
)
