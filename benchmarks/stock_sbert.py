"""The baseline for sbert: what anyone would write with sentence-transformers. Usage: TEXTS.json OUT.npy"""

import json
import sys
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

texts = json.loads(Path(sys.argv[1]).read_bytes())
np.save(sys.argv[2], SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu").encode(texts))
