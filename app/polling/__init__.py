"""How the page gets whatever takes time: maps, scores, overlays and the evidence of each tab.

There is one protocol. Whenever anything changes, assets/polling.js posts a `Poll` with all of the
page's state. Each `Part` of the page is drawn from a `PageRequest`, which notes the tasks that the
drawing lacked, and those are started. The reply holds only what the page has not seen. It says
whether to ask again, and such a follow-up is held until there is news. wire.py has its bytes.
"""
