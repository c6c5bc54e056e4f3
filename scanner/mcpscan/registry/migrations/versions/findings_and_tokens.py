"""Findings, and tokens with scopes. The registry fills the new columns in when it starts."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for name in ("warnings", "judged", "posture"):
        op.add_column("agents", sa.Column(name, sa.JSON))
    op.add_column("agents", sa.Column("search_text", sa.Text, nullable=False, server_default=""))
    op.add_column("agents", sa.Column("revision", sa.Integer, nullable=False, server_default="0"))
    op.alter_column("connections", "via_names", new_column_name="search_text")
    for name in ("token", "token_id"):
        op.add_column("audit", sa.Column(name, sa.Text))
    op.create_table(
        "findings",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("agent_id", sa.Text, sa.ForeignKey("agents.id"), nullable=False, index=True),
        sa.Column("rank", sa.Integer, nullable=False),
        sa.Column("suppressed", sa.Boolean, nullable=False),
        sa.Column("first_seen", sa.DateTime, nullable=False),
        sa.Column("fixed_at", sa.DateTime),
        sa.Column("finding", sa.JSON, nullable=False),
        sa.Column("search_text", sa.Text, nullable=False),
        # Or SQLite would reuse a removed finding's number, and an old link would show another.
        sqlite_autoincrement=True,
    )
    op.create_table(
        "tokens",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("scope", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
