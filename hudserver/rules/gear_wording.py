"""The sentences of results about gear and money."""

from hudserver.rules.wording import Phrase

BOUGHT = Phrase("item_bought", "{name} buys {item} for {price}")
EQUIPPED = Phrase("item_equipped", "{name} equips {item}")
UNEQUIPPED = Phrase("item_unequipped", "{name} puts away {item}")
DISCARDED = Phrase("item_discarded", "{name} discards {item}")
USED = Phrase("item_used", "{name} uses {item}: {effects}")
USED_ON = Phrase("item_used_on", "{name} uses {item} on {target}: {effects}")
RESTORED = Phrase("item_restores", "{amount} restored, {pool}")
RELOADED = Phrase("item_reloaded", "{name} reloads {item} for {price}")
REPAIR_TEST = Phrase("repair_test", "{name} spends {price} on {item} and rolls {test}: {result}")
REPAIR_PAID = Phrase("repair_paid", "{name} spends {price} on {item}")
REPAIRED = Phrase("repair_done", "It is as good as new")
NOT_REPAIRED = Phrase("repair_failed", "It is no better")
PAID = Phrase("payment", "{name} pays {target}{reason}: {amount}")
TRADED = Phrase("trade_done", "{name} trades with {target}: {given} for {received}")
GRANTED = Phrase("goods_granted", "{giver} grants {name}{reason}: {goods}")
TAKEN = Phrase("goods_taken", "{giver} takes from {name}{reason}: {goods}")
INSTALLED = Phrase("implant_installed", "{seller} fits {name} with {item} for {price}")
UNINSTALLED = Phrase("implant_removed", "{name} has {item} taken out")
SELLER_APPROVED = Phrase("seller_approved", "{giver} approves {name} to sell {item}")
SELLER_REVOKED = Phrase("seller_revoked", "{giver} ends the approval of {name} to sell {item}")
