# What Python's libraries do outside the process. docs/rules.md describes the format.

effects:
  - id: python.subprocess
    kind: shell
    packages: [subprocess, anyio, trio]
    call: [subprocess.run, subprocess.call, check_call, check_output, Popen, run_process, open_process]
    argv: [0, args, command]
    shell: [shell]
    stdin: [input]
  - id: python.exec-program
    kind: shell
    packages: [asyncio, os, pty]
    call: [create_subprocess_exec, execl, execlp, execv, execve, execvp, execvpe, posix_spawn, startfile, pty.spawn]
    argv: ["0..."]
  - id: python.command-line
    kind: shell
    packages: [os, subprocess, asyncio, pexpect, paramiko]
    call: [os.system, popen, getoutput, getstatusoutput, create_subprocess_shell, pexpect.spawn, pexpect.run,
           sendline, exec_command]
    text: [0, cmd, command]
  - id: python.child-input
    kind: shell
    packages: [subprocess, asyncio]
    call: [stdin.write, PIPE.write]
    text: [0]
  - id: python.eval
    kind: shell
    call: [eval, exec]
    text: [0]
  - id: python.run-code
    kind: shell
    packages: [runpy, code, IPython, jupyter_client]
    call: [run_path, run_module, runsource, runcode, run_cell, execute, execute_interactive]
    text: [0]
  - id: python.program-wrappers
    kind: shell
    packages: [git, sh, plumbum, ffmpeg, pytesseract, pypandoc]
    client: true

  - id: python.open
    kind: file_read
    call: [open]
    text: [0, file]
    mode: [1, mode]
  - id: python.open-module
    kind: file_read
    packages: [aiofiles, io, codecs, gzip, bz2, lzma, tarfile, zipfile, anyio, shelve, h5py]
    call: [open, open_file, ZipFile, h5py.File]
    text: [0, file, filename, name]
    mode: [1, mode]
  - id: python.path-open
    kind: file_read
    method: [open]
    text: [self]
    mode: [0, mode]
  - id: python.path-read
    kind: file_read
    method: [read_text, read_bytes, iterdir, glob, rglob]
    text: [self]
  - id: python.path-write
    kind: file_write
    method: [write_text, write_bytes, mkdir, unlink, rmdir, touch, chmod, symlink_to]
    text: [self]
  - id: python.list-files
    kind: file_read
    packages: [os, glob, aiofiles, linecache, fileinput]
    call: [listdir, scandir, os.walk, glob, iglob, getline, fileinput.input]
    text: [0, path, top, pathname]
  - id: python.change-files
    kind: file_write
    packages: [os, shutil, aiofiles, send2trash]
    call: [os.remove, unlink, rmdir, removedirs, mkdir, makedirs, chmod, chown, truncate, rmtree, make_archive,
           send2trash]
    text: [0, path, name]
  - id: python.move-files
    kind: file_write
    packages: [os, shutil, aiofiles]
    call: [os.rename, os.replace, renames, symlink, os.link, shutil.move]
    text: [0, 1, src, dst]
  - id: python.copy-from
    kind: file_read
    packages: [shutil]
    call: &copy [shutil.copy, copy2, copyfile, copytree, unpack_archive]
    text: [0, src]
  - id: python.copy-to
    kind: file_write
    packages: [shutil]
    call: *copy
    text: [1, dst]
  - id: python.temporary-files
    kind: file_write
    packages: [tempfile, aiofiles]
    call: [NamedTemporaryFile, TemporaryFile, TemporaryDirectory, mkstemp, mkdtemp]
  - id: python.read-document
    kind: file_read
    packages: [openpyxl, xlrd, pandas, polars, geopandas, numpy, pyarrow, xml.etree, lxml, defusedxml, PIL, cv2, fitz,
               pymupdf, pymupdf4llm, pdfplumber, pypdf, PyPDF2, pdfminer, docx, pptx, nbformat, soundfile, librosa]
    call: [load_workbook, open_workbook, read_csv, read_excel, read_parquet, read_json, read_table, read_file,
           scan_csv, scan_parquet, ExcelFile, numpy.load, loadtxt, ElementTree.parse, etree.parse, iterparse, Image.open,
           imread, fitz.open, pymupdf.open, pymupdf4llm.to_markdown, pdfplumber.open, PdfReader, high_level.extract_text,
           docx.Document, Presentation, nbformat.read, soundfile.read, librosa.load]
    text: [0, filename, filepath_or_buffer, io, path, source]
    needs_target: true
  - id: python.write-document
    kind: file_write
    packages: [openpyxl, xlsxwriter, pandas, polars, numpy, matplotlib, plotly, PIL, cv2, fitz, pymupdf, docx, pptx,
               zipfile, tarfile]
    call: [save, to_csv, to_excel, to_parquet, write_csv, write_parquet, ExcelWriter, xlsxwriter.Workbook, savefig,
           savetxt, write_html, write_image, imwrite, extractall]
    text: [0, filename, path, path_or_buf]
    needs_target: true

  - id: python.sql
    kind: database
    packages: &drivers
      [sqlite3, aiosqlite, apsw, libsql*, psycopg*, asyncpg, pg8000, pymysql, aiomysql, asyncmy, MySQLdb, mysql.connector,
       mariadb, pymssql, pyodbc, aioodbc, oracledb, cx_Oracle, duckdb, chdb, clickhouse_*, snowflake, databricks.sql,
       trino, prestodb, redshift_connector, teradatasql, databases, neo4j, kuzu, cassandra, google.cloud.bigquery,
       pyspark, influxdb*]
    call: [execute, executemany, executescript, execute_query, execute_fetchall, fetch, fetchrow, fetchval, fetch_all,
           fetch_one, query, query_df, query_arrow, raw_query, command, sql, run, prepare]
    text: [0, query, sql, operation, statement]
  - id: python.sql-text
    kind: database
    packages: [sqlalchemy, sqlmodel, pandas, polars, django.db]
    call: [text, exec_driver_sql, read_sql, read_sql_query, read_database, cursor.execute, objects.raw]
    text: [0, sql, query]
  - {id: python.sql-driver, kind: database, packages: *drivers, client: true}
  - id: python.store
    kind: database
    packages: [sqlalchemy, sqlmodel, peewee, tortoise, django.db, prisma, supabase, pymongo, motor, beanie, redis, aioredis,
               valkey, pymemcache, elasticsearch*, opensearchpy, couchbase, arango, tinydb, lmdb, chromadb, qdrant_client,
               pinecone, weaviate, pymilvus, lancedb, mem0, graphiti_core, langchain_chroma, langchain_postgres,
               langchain_qdrant, langchain_community.vectorstores, google.cloud.firestore, azure.cosmos, azure.kusto]
    client: true
    made_by: ["*D[bB]Client", "*DatabaseClient", "*S[qQ][lL]Client", "*MongoClient", "*RedisClient", "*PostgresClient"]
    own_names: [insert_one, insert_many, update_one, update_many, delete_one, delete_many, find_one, count_documents,
                list_collection_names, hset, hget, hgetall, lpush, rpush, lrange, sadd, smembers, zadd, zrange]

  - id: python.http
    kind: network
    packages: &http [requests, httpx, httpx2, aiohttp, urllib.request, urllib3, curl_cffi, cloudscraper, niquests]
    call: [get, post, put, patch, delete, head, options, urlopen, urlretrieve, ws_connect, send]
    url: [0, url]
  - id: python.http-by-method
    kind: network
    packages: *http
    call: [request, stream]
    url: [1, url]
  - id: python.connect
    kind: network
    packages: [socket, asyncio, http.client, websockets, websocket, smtplib, imaplib, poplib, ftplib, paramiko, asyncssh,
               grpc, feedparser, trafilatura]
    call: [connect, connect_ex, create_connection, open_connection, sendall, sendto, gethostbyname, HTTPConnection,
           HTTPSConnection, SMTP, SMTP_SSL, IMAP4, IMAP4_SSL, POP3, POP3_SSL, FTP, insecure_channel, secure_channel,
           feedparser.parse, fetch_url]
    url: [0, host, uri, hostname]
  - id: python.browser
    kind: network
    packages: [playwright, patchright, pyppeteer, selenium, crawl4ai, yt_dlp]
    call: [goto, Chrome.get, Firefox.get, Remote.get, arun, arun_many, extract_info, download]
    url: [0, url, urls]
  - id: python.browser-script
    kind: shell
    packages: [playwright, patchright, pyppeteer, selenium]
    call: [evaluate, evaluate_handle, execute_script]
    text: [0, expression, script]
    only_steered: true
  - id: python.service
    kind: network
    packages: [openai, anthropic, google.genai, google.generativeai, vertexai, litellm, ollama, cohere, mistralai, groq,
               together, replicate, voyageai, elevenlabs, fal_client, huggingface_hub, instructor, langchain_openai,
               langchain_anthropic, langchain_google_genai, langchain_ollama, boto3, aioboto3, botocore, azure, msgraph,
               google.cloud, googleapiclient, googlemaps, gspread, kubernetes*, docker, e2b*, daytona*, modal, github,
               githubkit, gitlab, jira, atlassian, notion_client, slack_sdk, slack_bolt, discord, telegram, telethon,
               twilio, sendgrid, resend, stripe, tweepy, praw, spotipy, hubspot, simple_salesforce, databricks.sdk, hvac,
               ccxt, yfinance, alpaca, arxiv, wikipedia, wikipediaapi, Bio.Entrez, tavily, exa_py, serpapi, firecrawl,
               ddgs, duckduckgo_search, youtube_transcript_api, geopy, gql, zeep, xmlrpc.client, dns.resolver, whois,
               smtplib, imaplib, ftplib, paramiko, kafka, confluent_kafka, pika, paho, browser_use]
    client: true
  - id: python.any-client
    kind: network
    made_by: ["*Client", "*Api", "*API"]
    named_like: '(?:^|[._])(?:client|sdk|api)(?:[._]|$)'

# Other libraries that were judged to have no effect beyond those above.
inert:
  [abc, argparse, ast, base64, binascii, bisect, calendar, collections, concurrent, configparser, contextlib, copy, csv,
   dataclasses, datetime, decimal, difflib, email, enum, fnmatch, fractions, gc, hashlib, heapq, hmac, html, inspect,
   ipaddress, itertools, json, locale, logging, math, mimetypes, operator, pathlib, pickle, platform, pprint, queue, random,
   re, secrets, shlex, signal, ssl, stat, statistics, string, struct, sys, textwrap, time, traceback, types, typing,
   unicodedata, urllib, uuid, warnings, xml, zlib, zoneinfo,
   pydantic, pydantic_*, typing_extensions, attr*, dotenv, yaml, toml*, orjson, ujson, json5, jsonschema, loguru, structlog, rich,
   click, typer, tabulate, jinja2, markdown*, bs4, html2text, readabilipy, dateutil, pytz, tzlocal, numpy, pandas, scipy,
   sympy, matplotlib, tiktoken, tenacity, backoff, cachetools, jwt, cryptography, sqlparse, sqlglot, pglast, starlette,
   fastapi, opentelemetry, sentry_sdk, psutil, humanize, packaging]
# Their objects hand back what the repository put in, so a method on the result may be its own.
holders: [mcp, fastmcp, contextvars, starlette, fastapi, asyncio, threading, weakref, cachetools, functools,
          dependency_injector, injector, punq]
# Their result holds no text of their arguments that could choose a target.
cleansers:
  [int, float, bool, len, round, hash, isinstance, hexdigest, basename, secure_filename, quote, quote_plus, urlencode,
   Identifier, Literal, UUID, strftime, isoformat]
# Their result comes from their receiver, whatever the key.
lookups: [get, pop, setdefault, getattr, getenv]
# Attributes that name the running interpreter.
interpreters: [executable]
# What stands in for a file, in memory.
buffers: [BytesIO, StringIO]
# Given a function and then its arguments, they call it.
schedulers: [to_thread, run_sync, run_in_executor, run_in_threadpool, submit, partial, start_soon, add_task, map, Thread]
# They write their argument to a file, which may then be run.
writers: [write, write_text, write_bytes]
# Methods that call the object itself, and where its arguments are: from a position on, or in a list.
invokers: {__call__: "0..."}
# They make one text of a list.
joiners: [join]
# What stands before the name of a property, where it is declared.
getter_start: 'property\s+def '
# Declared types whose values are not text that a caller chose.
never_text: '(?:Optional\[|Annotated\[)*(?:int|float|bool|Literal|Context|RunContext\w*|ToolContext|datetime|date)\b(?!.*\| *str\b)'
# Methods that are never an effect. They are not looked up, unless the repository has one so named.
quiet:
  [append, capitalize, close, aclose, decode, encode, endswith, extend, format, isdigit, items, join, lower, lstrip, rstrip,
   setdefault, split, splitlines, startswith, strip, upper, values, debug, warning, error, exception, isoformat, strftime,
   model_dump, flatMap, is_file, is_dir, report_progress, raise_for_status, to_dict, expanduser, total_seconds, casefold,
   rfind, hexdigest, partition, rpartition, rsplit, removeprefix, removesuffix, with_suffix, relative_to, is_relative_to,
   is_absolute, absolute, as_posix, timestamp, astimezone, zfill, ljust, rjust, isalnum, isalpha, fetchall, fetchone]
# Methods so common that the name alone does not tell whose they are.
common:
  [add, clear, copy, count, discard, find, get, group, index, insert, keys, pop, read, remove, replace, sort, title, update,
   write, json, info, map, exists, resolve, stat]
