# workseal plan create examples/plan.yaml
# It needs no configuration. Under workflows/review.yaml, its types and notes gain meaning.

items:
  - id: gifts
    title: Gift cards
    type: epic
    summary: Let a customer buy credit for someone else.
    children:
      - ref: ledger
        title: Keep each card's balance
        type: change
        priority: 1
        complexity: 5
        notes:
          - key: approach
            body: An append-only ledger. A balance is the sum of its entries.

      - ref: sell
        title: Sell a gift card
        type: change
        tags: [web]
        blockedBy: [ledger]

      - ref: redeem
        title: Pay with a gift card
        type: change
        tags: [web]
        description: |
          A card may cover part of an order.
          A retry must never spend it twice.
        blockedBy: [ledger]

      - ref: help
        title: Write the help page
        priority: 3
        complexity: 1

dependencies:
  # The page can be begun as soon as there is something to describe.
  - {from: redeem, to: help, unblockAt: review}
  - {from: sell, to: redeem, kind: relates-to}
