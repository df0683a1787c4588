# yaml-language-server: $schema=.cuscript/policy.schema.json
# In force only when you choose it: cuscript run recipe.lua --policy policy.yaml
name: my-recipes
base: guarded
# apps: {allow: [galculator]}       # only these applications
# launch: {allow: [./build/app]}    # programs that are not in the system's menu
# files: {read: [.], write: [./out]}
# secrets: [APP_PASSWORD]           # environment variables for secret()
