# The links that a model's text may keep. Each pattern must match the whole link.

references:
  - 'https://cwe\.mitre\.org/data/definitions/[0-9]{1,4}\.html'
  - 'https://capec\.mitre\.org/data/definitions/[0-9]{1,4}\.html'
  - 'https://nvd\.nist\.gov/vuln/detail/CVE-[0-9]{4}-[0-9]{4,7}'
  - 'https://osv\.dev/vulnerability/[A-Z]{2,8}(-[0-9a-z]{1,8}){2,3}'
  - 'https://pkg\.go\.dev/vuln/GO-[0-9]{4}-[0-9]{4,7}'
  - 'https://(genai\.|cheatsheetseries\.)?owasp\.org(/[\w-]+)*(\.html|/)?'
  - 'https://modelcontextprotocol\.io(/[\w-]+)*/?'

# Addresses that a code example needs, and that lead to nobody's site.
placeholders:
  - '(https?|wss?)://(([\w-]+\.)*example\.(com|net|org)|([\w-]+\.)+example)(:[0-9]+)?(/[\w./-]*)?'
  - '(https?|wss?)://(localhost|127\.0\.0\.1)(:[0-9]+)?(/[\w./-]*)?'
