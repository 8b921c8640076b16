"""The statements that a call sends to a database."""

import pytest

from acp_core.effects.statements import statements_of


def sent(project, line, tool="Bash"):
    return [" ".join(each.words) for each in statements_of(project.analysis(tool, command=line))]


def sql(project, client, text):
    return sent(project, f"{client} <<'END_OF_SQL'\n{text}\nEND_OF_SQL")


@pytest.mark.parametrize(
    "line",
    [
        "psql -c 'drop table t'",
        "psql shop --command='DROP TABLE t;'",
        "mysql -uroot -pX -e 'drop table t' shop",
        "sqlite3 a.db 'drop table t'",
        "duckdb a.db -c 'drop table t'",
        "sqlcmd -S h -Q 'drop table t'",
        "clickhouse client -q 'drop table t'",
        "cqlsh -e 'drop table t'",
        "cypher-shell 'drop table t'",
        "snow sql -q 'drop table t'",
        "snowsql -q 'drop table t'",
        "bq query --use_legacy_sql=false drop table t",
        "cockroach sql -e 'drop table t'",
        "turso db shell shop 'drop table t'",
        "npx wrangler d1 execute shop --remote --command 'drop table t'",
        "echo 'drop table t' | npx prisma db execute --stdin",
        "supabase db query 'drop table t'",
        "aws rds-data execute-statement --resource-arn a --sql 'drop table t'",
        "aws athena start-query-execution --query-string 'drop table t'",
        "gcloud spanner databases execute-sql shop --sql='drop table t'",
        "gcloud spanner databases ddl update shop --ddl='drop table t'",
        "influx -execute 'drop table t'",
        "heroku pg:psql -c 'drop table t'",
        "trino --execute 'drop table t'",
        "pwsh -c \"Invoke-Sqlcmd -ServerInstance h -Query 'drop table t'\"",
        "psql <<< 'drop table t'",
        "printf 'drop table %s;\\n' t | psql",
        "echo -e '-- a\\ndrop table t' | tee log | mysql",
        "cat <<EOF | sudo -u postgres psql\ndrop table t;\nEOF",
        "ssh h \"psql -c 'drop table t'\"",
        "ssh h 'sudo -u postgres psql' <<EOF\ndrop table t\nEOF",
        "su postgres -c psql <<< 'drop table t'",
        "docker exec -i db psql <<EOF\ndrop table t\nEOF",
        "echo 'drop table t' | docker compose exec -T db sh -c 'mysql shop'",
        "kubectl exec db -- psql -c 'drop table t'",
        "Q='drop table t'; psql -c \"$Q\"",
        'for n in t; do psql -c "drop table ${n}"; done',
        "psql -c \"$(cat <<'EOF'\ndrop table t\nEOF\n)\"",
        "echo ZHJvcCB0YWJsZSB0 | base64 -d | psql",
    ],
)
def test_each_way_to_send_a_statement(shared_project, line):
    assert sent(shared_project, line) == ["DROP TABLE T"]


def test_powershell_sends_a_variable(shared_project):
    line = "$q = 'drop table t'; Invoke-Sqlcmd $q"
    assert sent(shared_project, line, "PowerShell") == ["DROP TABLE T"]


@pytest.mark.parametrize(
    "line",
    [
        "echo 'drop table t'",
        "git commit -m 'psql -c \"drop table t\"'",
        "bq query --dry_run 'drop table t'",
        "python -c 'import x; print(\"drop table t\")'",
        "node -e 'x.execSync(\"truncate -s 0 log\")'",
    ],
)
def test_text_that_goes_to_no_database(shared_project, line):
    assert sent(shared_project, line) == []


@pytest.mark.parametrize(
    ("client", "text"),
    [
        ("psql", "select 1; drop/**/table t -- why"),
        ("psql", "select '\\'; drop table t; --'"),
        ("psql", "select E'\\''; drop table t; --'"),
        ("psql", "select $a$'$a$; drop table t"),
        ("psql", "select 1 as a$$; drop table t; --$$"),
        ("psql", "select * from $a$b; drop table t"),
        ("psql", "select 1 # 2; drop table t"),
        ("psql", "/* /* */ ' */ drop table t"),
        ("psql", "\\c shop\ndrop table t"),
        ("psql", "copy a from stdin;\nO'Brien\n\\.\ndrop table t;"),
        ("psql", "do $$ begin if true then drop table t; end if; end $$"),
        ("psql", "do $$ declare a int; begin execute 'drop table ' || 't'; end $$"),
        ("psql", "select 'drop table t' \\gexec"),
        ("psql", "create function begin() returns int as 'select 1'; drop table t; end;"),
        ("mysql", "select '\\''; drop table t; -- '"),
        ("mysql", "select '\\'; drop table t; -- '"),
        ("mysql", "# it's\ndrop table t"),
        ("mysql", "select 1--1; drop table t"),
        ("mysql", "/*!50000 drop table t */"),
        ("mysql", "select $$; drop table t; $$"),
        ("mysql", "select 1\\G drop table t"),
        ("mysql", "use shop\ndrop table t"),
        ("mysql", "delimiter //\ncreate procedure p() begin select 1; end//\ndrop table t//"),
        ("mysql", "set @s = 'drop table t'; prepare p from @s; execute p"),
        ("sqlite3", ".mode csv\ndrop table t"),
        ("sqlite3", "select [a'b]; drop table t"),
        ("sqlite3", "create trigger a after insert on b begin select 1; end; drop table t"),
        ("sqlcmd", "select 1\nGO\ndrop table t\nGO"),
        ("sqlcmd", "if object_id('t') is not null drop table t"),
        ("sqlcmd", "exec('drop table t')"),
        ("sqlcmd", "exec sp_executesql N'drop table t'"),
        ("sqlcmd", "create proc p as select 1\ngo\ndrop table t"),
        ("cqlsh", "// it's\ndrop table t"),
    ],
)
def test_no_statement_hides(shared_project, client, text):
    assert "DROP TABLE T" in sql(shared_project, client, text)


@pytest.mark.parametrize(
    "text",
    [
        "explain analyze delete from t",
        "explain (analyze, buffers) delete from t",
        "with a as (delete from t) select * from a where b",
        "with a as (select 1 where b) delete from t",
        "begin; delete from t; commit",
        "delete from t -- where a",
    ],
)
def test_inner_statements(shared_project, text):
    assert "DELETE FROM T" in sql(shared_project, "psql", text)


@pytest.mark.parametrize(
    ("client", "text"),
    [
        ("psql", "select 'a; delete from t' /* ; delete from t */"),
        ("psql", "explain delete from t"),
        ("psql", "create function f() returns void as $$ begin a; delete from t; end $$"),
        ("psql", "create function f() begin atomic select 1; delete from t; end"),
        ("sqlite3", "create trigger a after delete on b begin select 1; delete from t; end;"),
        ("mysql", "create procedure p() begin if a then b; end if; delete from t; end"),
        ("sqlcmd", "create procedure p as select 1; delete from t"),
        ("sqlcmd", "alter table a add foreign key (b) references c on delete cascade"),
        ("sqlcmd", "grant select, delete on t to u"),
    ],
)
def test_what_does_not_run_now(shared_project, client, text):
    (statement,) = sql(shared_project, client, text)
    assert not statement.startswith("DELETE")


def test_words_and_text(shared_project):
    line = """psql -c "select 1; update s.\\"where\\" set a='where'" """
    _, second = statements_of(shared_project.analysis("Bash", command=line))
    assert second.words == ("UPDATE", "S", ".", '"where"', "SET", "A", "=", "'")
    assert second.text == """update s."where" set a='where'"""
    assert (second.language, second.is_guess, second.step.words[0]) == ("sql", False, "psql")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("redis-cli -n 1 flushdb async", ["FLUSHDB async"]),
        ("valkey-cli set a 'b\nflushall'", ["SET a b flushall"]),
        ("printf 'select 1\\nflushdb\\n' | redis-cli", ["SELECT 1", "FLUSHDB"]),
        (
            "redis-cli eval \"redis.call('flushall')\" 0",
            ["EVAL redis.call('flushall') 0", "FLUSHALL"],
        ),
        ("mongosh --eval 'db[\"a\"].drop() // b'", ["db . a . drop ( )"]),
        ("mongosh <<< 'use a\nprint(\"db.drop()\")'", ["use a", "print ( ' )"]),
        ('mongosh --eval "f(/\'/); db.a.drop()"', ["f ( ' )", "db . a . drop ( )"]),
    ],
)
def test_other_languages(shared_project, line, expected):
    assert sent(shared_project, line) == expected


@pytest.mark.parametrize(
    "line",
    [
        "python -c \"import sqlite3; sqlite3.connect('a').execute('drop table t')\"",
        "python -c \"import a; q = 'drop ' + 'table t'; a.execute(text(q))\"",
        "node -e 'prisma.$executeRaw`drop table t`'",
        "perl -e '$db->do(\"drop table t\")'",
        "php -r 'mysqli_query($db, \"drop table t\");'",
        "rails runner 'A.connection.execute \"drop table t\"'",
    ],
)
def test_opaque_code_gives_guesses(shared_project, line):
    (statement,) = statements_of(shared_project.analysis("Bash", command=line))
    assert (statement.words, statement.is_guess) == (("DROP", "TABLE", "T"), True)


@pytest.mark.parametrize(
    ("tool", "key", "count"),
    [
        ("mcp__postgres__query", "sql", 1),
        ("mcp__supabase__execute_sql", "query", 1),
        ("mcp__shop-db__run", "statement", 1),
        ("mcp__supabase__search_docs", "query", 0),
        ("mcp__github__list_issues", "query", 0),
    ],
)
def test_mcp_arguments(shared_project, tool, key, count):
    found = statements_of(shared_project.analysis(tool, **{key: "drop table t"}))
    assert [(each.step, each.words) for each in found] == [(None, ("DROP", "TABLE", "T"))] * count


@pytest.mark.parametrize(
    "line",
    [
        f"psql -c '{'explain analyze ' * 20}delete from t'",
        f"psql -c '{' ' * 2**19}drop table t'",
        'for n in {1..40}; do psql -c "drop table t$n"; done',
    ],
    ids=["deep", "long", "many"],
)
def test_a_limit_is_marked(shared_project, line):
    analysis = shared_project.analysis("Bash", command=line)
    assert "limit" not in [gap.kind for gap in analysis.gaps]
    statements_of(analysis)
    assert "limit" in [gap.kind for gap in analysis.gaps]
