"""Is this trained SVM optimal for its data? `certify` answers without training again.

A model of any kind becomes a `Model` (estimators, model_files), its support vectors are found among the rows
(placement), each pair of classes is measured against its limits (judge), and a miss is explained (hints).
"""

from verifier.certificates.api import certify
from verifier.certificates.record import Certificate

__all__ = ["Certificate", "certify"]
