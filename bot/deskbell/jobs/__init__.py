"""The steps of a review, in order: collect, analyse, tips, deliver, and retrain from its votes.

They meet only in the store, and each is safe to stop and run again.
"""
