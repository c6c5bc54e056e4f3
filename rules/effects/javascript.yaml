# What the libraries of JavaScript and TypeScript do outside the process.

effects:
  - id: javascript.command-line
    kind: shell
    packages: [child_process, shelljs, execa, ssh2, node-ssh]
    call: [exec, execSync, execaCommand, execaCommandSync, execCommand, stdin.write]
    text: [0]
  - id: javascript.spawn
    kind: shell
    packages: [child_process, execa, cross-spawn, node-pty, tinyexec, nano-spawn]
    call: [spawn, spawnSync, execFile, execFileSync, fork, execa, execaSync, sync, x, <module>]
    argv: [0, 1]
    shell: [1.shell, 2.shell]
  - id: javascript.runtime-spawn
    kind: shell
    call: [Bun.spawn, Bun.spawnSync, Bun.$, Deno.Command]
    argv: [0, 1.args]
  - id: javascript.eval
    kind: shell
    call: [eval, Function]
    text: ["0..."]
  - id: javascript.run-code
    kind: shell
    packages: [vm, vm2, isolated-vm, run-applescript]
    call: [runInContext, runInNewContext, runInThisContext, Script, run, eval, runAppleScript]
    text: [0]
  - id: javascript.program-wrappers
    kind: shell
    packages: [simple-git, zx, fluent-ffmpeg, "@vscode/ripgrep"]
    client: true

  - id: javascript.read-file
    kind: file_read
    packages: &fs [fs, fs-extra, graceful-fs]
    call: [readFile, readFileSync, readdir, readdirSync, opendir, opendirSync, createReadStream, readJson, readJSON,
           readJsonSync, glob, globSync, copyFile, copyFileSync, cp, cpSync, copy, copySync]
    text: [0]
  - id: javascript.open-file
    kind: file_read
    packages: *fs
    call: [open, openSync]
    text: [0]
    mode: [1]
  - id: javascript.write-file
    kind: file_write
    packages: [fs, fs-extra, graceful-fs, rimraf, mkdirp, write-file-atomic]
    call: [writeFile, writeFileSync, appendFile, appendFileSync, createWriteStream, mkdir, mkdirSync, mkdtemp, mkdtempSync,
           unlink, unlinkSync, rm, rmSync, rmdir, rmdirSync, truncate, chmod, chmodSync, ensureDir, ensureDirSync,
           ensureFile, outputFile, outputJson, writeJson, writeJSON, writeJsonSync, remove, removeSync, emptyDir, rimraf,
           mkdirp, <module>]
    text: [0]
  - id: javascript.move-file
    kind: file_write
    packages: *fs
    call: [rename, renameSync, move, moveSync, symlink, symlinkSync]
    text: [0, 1]
  - id: javascript.copy-to
    kind: file_write
    packages: *fs
    call: [copyFile, copyFileSync, cp, cpSync, copy, copySync]
    text: [1]
  - id: javascript.temporary-files
    kind: file_write
    packages: [tmp, tmp-promise, tempy]
    client: true
  - id: javascript.runtime-read
    kind: file_read
    call: [Bun.file, Deno.readTextFile, Deno.readFile, Deno.readDir]
    text: [0]
  - id: javascript.runtime-write
    kind: file_write
    call: [Bun.write, Deno.writeTextFile, Deno.writeFile, Deno.mkdir, Deno.remove]
    text: [0]
  - id: javascript.read-document
    kind: file_read
    packages: [glob, fast-glob, globby, tinyglobby, jimp, xlsx, exceljs]
    call: [glob, globSync, globby, globbySync, sync, read, readFile, <module>]
    text: [0, 1.cwd]
  - id: javascript.write-document
    kind: file_write
    packages: [jimp, sharp, xlsx, exceljs]
    call: [write, writeAsync, writeFile, toFile]
    text: [0, 1]

  - id: javascript.sql
    kind: database
    packages: &drivers
      [sqlite, sqlite3, better-sqlite3, "bun:sqlite", "@libsql/client", sql.js, pg, pg-promise, postgres, "@vercel/postgres",
       "@neondatabase/serverless", "@electric-sql/pglite", "@planetscale/database", mysql, mysql2, mariadb, mssql, tedious,
       oracledb, duckdb, "@duckdb/*", "@clickhouse/*", snowflake-sdk, "@google-cloud/bigquery", neo4j-driver,
       cassandra-driver, knex, sequelize, typeorm, "@prisma/client"]
    call: [query, execute, exec, prepare, unsafe, batch, raw, $queryRawUnsafe, $executeRawUnsafe, createQueryJob,
           Database.all, Database.run, Database.get, Database.each, open.all, open.run, open.get, session.run]
    text: [0, 0.sql, 0.text, 0.query, 0.sqlText]
  - {id: javascript.sql-driver, kind: database, packages: *drivers, client: true}
  - id: javascript.store
    kind: database
    packages: [drizzle-orm, kysely, mongodb, mongoose, redis, ioredis, "@upstash/*", "@vercel/kv", level, keyv,
               "@supabase/supabase-js", firebase-admin/firestore, "@elastic/elasticsearch", "@opensearch-project/*",
               "@aws-sdk/client-dynamodb", "@aws-sdk/lib-dynamodb", "@azure/cosmos", chromadb, "@qdrant/*",
               "@pinecone-database/*", weaviate-*, "@zilliz/milvus2-sdk-node", "@lancedb/*", meilisearch, typesense,
               "@mongosh/*"]
    client: true
    made_by: ["*D[bB]Client", "*DatabaseClient", "*S[qQ][lL]Client", "*MongoClient", "*RedisClient", "*PostgresClient"]
    own_names: [insertOne, insertMany, updateOne, updateMany, deleteOne, deleteMany, findOneAndUpdate, countDocuments,
                estimatedDocumentCount, bulkWrite, aggregate, dropDatabase, dropCollection, renameCollection, createIndexes,
                dropIndex]

  - id: javascript.fetch
    kind: network
    call: [fetch, globalThis.fetch, global.fetch, window.fetch, WebSocket, EventSource]
    url: [0]
  - id: javascript.http
    kind: network
    packages: [axios, got, ky, node-fetch, cross-fetch, isomorphic-fetch, undici, ofetch, superagent, needle, http, https,
               openapi-fetch, graphql-request, ws]
    call: [get, post, put, patch, delete, head, request, fetch, ofetch, $fetch, GET, POST, PUT, PATCH, DELETE, WebSocket,
           create, extend, <module>]
    url: [0, 0.url, 0.baseURL, 0.hostname, 0.host]
  - id: javascript.connect
    kind: network
    packages: [net, tls, dgram, dns]
    call: [connect, createConnection, send, resolveMx, resolveTxt]
    url: [0.host, 1]
  - id: javascript.browser
    kind: network
    packages: [playwright*, "@playwright/test", puppeteer*, patchright, selenium-webdriver]
    call: [goto, build.get, newContext.get, newContext.post, newContext.put, newContext.patch, newContext.delete,
           APIRequestContext.get, APIRequestContext.post, APIRequestContext.put, APIRequestContext.patch,
           APIRequestContext.delete, reload, goBack, goForward]
    own_names: [goto]
    url: [0]
  - id: javascript.browser-script
    kind: shell
    packages: &browsers [playwright*, "@playwright/test", puppeteer*, patchright, selenium-webdriver]
    call: [evaluate, evaluateHandle, executeScript]
    text: [0]
    only_steered: true
  - id: javascript.browser-save
    kind: file_write
    packages: *browsers
    call: [screenshot, pdf]
    text: [0.path]
    only_steered: true
  - id: javascript.browser-upload
    kind: file_read
    packages: *browsers
    call: [setInputFiles, setFiles, uploadFile]
    text: ["0..."]
  - id: javascript.service
    kind: network
    packages: [openai, "@anthropic-ai/sdk", "@google/genai", "@google/generative-ai", ollama, groq-sdk, replicate, cohere-ai,
               "@mistralai/*", "@fal-ai/*", "@huggingface/inference", "@langchain/openai", "@langchain/anthropic",
               "@aws-sdk/*", aws-sdk, "@azure/*", azure-devops-node-api, "@microsoft/microsoft-graph-client",
               "@google-cloud/*", googleapis, "@googleapis/*", "@googlemaps/*", firebase-admin, cloudflare,
               "@kubernetes/client-node", dockerode, e2b, "@e2b/*", octokit, "@octokit/*", "@gitbeaker/*", "@linear/sdk",
               jira.js, "@notionhq/client", airtable, "@doist/*", "@slack/*", discord.js, telegraf, twilio, "@sendgrid/*",
               resend, nodemailer, imap, node-imap, imapflow, stripe, "@hubspot/*", jsforce, twitter-api-v2, exa-js, "@tavily/*",
               "@mendable/*", firecrawl, apify-client, "@browserbasehq/*", youtube-transcript, rss-parser, "@grpc/*",
               kafkajs, amqplib, mqtt]
    client: true
  - id: javascript.any-client
    kind: network
    made_by: ["*Client", "*Api", "*API", "*SDK"]
    named_like: '^[^.].*[/_-](?:client|sdk|api)(?:[/_-]|$)'

inert:
  [assert, buffer, crypto, events, os, path, perf_hooks, process, querystring, readline, stream, string_decoder, timers,
   url, util, zlib, zod*, ajv, valibot, "@sinclair/typebox", dotenv, yaml, js-yaml, json5, lodash*, date-fns, dayjs, luxon,
   uuid, nanoid, chalk, debug, pino, winston, cheerio, jsdom, turndown, marked, "@mozilla/readability", diff, minimatch,
   mime*, semver, tslib, "@opentelemetry/*", "@sentry/*"]
holders: ["@modelcontextprotocol/*", fastmcp, async_hooks, lru-cache, agents, tsyringe, inversify, typedi, awilix,
          "@nestjs/core"]
cleansers:
  [Number, Boolean, parseInt, parseFloat, min, max, floor, round, digest, basename, encodeURIComponent, quote, escape,
   escapeId, escapeIdentifier, escapeLiteral, toISOString, includes, has, test, indexOf]
lookups: [get, find, at]
interpreters: [execPath]
schedulers: [then, map, flatMap, forEach, setTimeout]
appenders: [concat]
writers: [writeFile, writeFileSync]
invokers: {call: "1...", apply: "1"}
# They say whether a list holds a value.
membership: [includes, has]
joiners: [join]
getter_start: 'get '
never_text: '(?:number|boolean|Date)(?: *\| *(?:undefined|null))*$'
quiet:
  [catch, close, concat, endsWith, entries, error, every, finally, findIndex, flat, flatMap, forEach, includes, indexOf,
   debug, warn, lastIndexOf, map, "off", "on", once, padEnd, padStart, reduce, repeat, replaceAll, reverse, safeParse, shift,
   slice, some, splice, split, startsWith, substring, then, toFixed, toISOString, toLowerCase, toString, toUpperCase, trim,
   unshift, charAt, getTime, toLocaleString, stringify, localeCompare, charCodeAt, matchAll, trimEnd,
   trimStart, substr, toLocaleDateString, normalize]
common:
  [abort, add, append, at, clear, delete, emit, end, filter, find, get, has, info, join, json, keys, log, match, parse, pop,
   push, replace, set, sort, test, text, values, write]
