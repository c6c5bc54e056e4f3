# What Java's libraries do outside the process. The standard library's types are all under `java`,
# and a builder's chain is a call of the class that it builds.

effects:
  - {id: java.process, kind: shell, packages: [java.ProcessBuilder], call: [ProcessBuilder, command], argv: ["0..."]}
  - {id: java.exec, kind: shell, packages: [java.Runtime], call: [exec], argv: [0]}
  - id: java.run-code
    kind: shell
    packages: [java.ScriptEngine, java.ScriptEngineManager, groovy.lang, org.graalvm.polyglot, com.jcraft.jsch]
    call: [eval, evaluate, setCommand]
    text: ["0..."]

  - id: java.read-file
    kind: file_read
    packages: &files [java, org.apache.commons.io]
    call: [Files.readString, Files.readAllBytes, Files.readAllLines, Files.lines, Files.list, Files.walk, Files.find,
           Files.walkFileTree, Files.newDirectoryStream, Files.newInputStream, Files.newBufferedReader, FileReader,
           FileInputStream, FileUtils.readFileToString]
    text: [0]
  - id: java.write-file
    kind: file_write
    packages: *files
    call: [Files.write, Files.writeString, Files.delete, Files.deleteIfExists, Files.createFile, Files.createDirectory,
           Files.createDirectories, Files.newOutputStream, Files.newBufferedWriter, FileWriter, FileOutputStream,
           FileUtils.writeStringToFile, FileUtils.deleteDirectory]
    text: [0]
  - {id: java.move-file, kind: file_write, packages: *files, call: [Files.move, Files.copy], text: [0, 1]}
  - {id: java.file-method, kind: file_write, method: [mkdirs, createNewFile, renameTo], text: [self]}
  - {id: java.list-folder, kind: file_read, method: [listFiles], text: [self]}

  - id: java.sql
    kind: database
    packages: [java.Connection, java.Statement, java.DataSource, java.DriverManager, java.EntityManager,
               jakarta.persistence.EntityManager, org.springframework.jdbc]
    call: [execute, executeQuery, executeUpdate, prepareStatement, prepareCall, createQuery, createNativeQuery, query,
           queryForList, queryForMap, queryForObject, update, batchUpdate, sql]
    text: [0]
  - id: java.store
    kind: database
    packages: [org.springframework.data.jpa, org.springframework.data.repository, org.springframework.data.mongodb,
               org.springframework.data.redis, org.springframework.data.neo4j, org.springframework.ai.vectorstore,
               com.mongodb.client, redis.clients, org.neo4j.driver, com.baomidou.mybatisplus, io.quarkus.hibernate]
    client: true

  - {id: java.http-request, kind: network, packages: [java.HttpRequest], call: [HttpRequest], url: [uri, 0]}
  - id: java.connect
    kind: network
    packages: [java]
    call: [HttpClient.send, HttpClient.sendAsync, newHttpClient.send, newHttpClient.sendAsync, Socket, Transport.send]
  - {id: java.open-url, kind: network, method: [openConnection, openStream], url: [self]}
  - id: java.spring-http
    kind: network
    packages: [org.springframework.web.client, org.springframework.web.reactive.function.client]
    call: [uri, getForObject, getForEntity, postForObject, postForEntity, RestTemplate.exchange, retrieve]
    url: [0]
  - {id: java.okhttp-request, kind: network, packages: [okhttp3], call: [Request, newCall], url: [url]}
  - {id: java.jsoup, kind: network, packages: [org.jsoup], call: [connect], url: [0]}
  - id: java.web-client
    kind: network
    packages: [org.apache.http.impl.client, org.apache.hc.client5, org.kohsuke.github, io.fabric8.kubernetes.client,
               software.amazon.awssdk.services, org.springframework.mail]
    client: true

inert: [java, org.slf4j, org.jboss.logging, io.quarkus.logging, com.fasterxml.jackson, tools.jackson, com.google.common,
        com.google.gson, org.apache.commons.lang3, org.springframework.util, org.springframework.http, reactor]
holders: [io.modelcontextprotocol, io.quarkiverse.mcp, org.springaicommunity.mcp]
cleansers: [parseInt, parseLong, parseDouble, parseBoolean, encode, getFileName, length, size, contains, fromString]
lookups: [get, getOrDefault, arguments]
schedulers: [map, flatMap, forEach, supplyAsync, runAsync, fromCallable, submit]
appenders: [of, asList]
joiners: [join]
never_text: '(?:int|long|double|float|boolean|Integer|Long|Double|Float|Boolean|UUID|LocalDate\w*|\w*(?:Context|Exchange))$'
quiet: [append, close, contains, debug, endsWith, equals, error, getMessage, info, length, printStackTrace, println,
        size, split, startsWith, substring, toLowerCase, toString, toUpperCase, trim, warn]
common: [add, build, filter, format, get, getOrDefault, map, put, remove, replace]
