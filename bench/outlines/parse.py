"""Prints, as JSON lines, the definitions that tree-sitter finds in a checkout: parse.py LANGUAGE FOLDER.

It needs `pip install tree-sitter-language-pack==0.13.0`. What lies inside a function or a value is not listed.
"""
import json
import re
import subprocess
import sys

from tree_sitter_language_pack import get_parser

# For each grammar: its extensions, the nodes that define something and hold more, and those that only define.
# Any other node is looked into, unless it is code.
GRAMMARS = {
    "kotlin": ("kt", "class_declaration object_declaration", "function_declaration type_alias"),
    "swift": ("swift", "class_declaration protocol_declaration",
              "function_declaration protocol_function_declaration init_declaration typealias_declaration"),
    "scala": ("scala", "class_definition object_definition trait_definition enum_definition",
              "function_definition function_declaration type_definition val_definition"),
    "dart": ("dart", "class_definition mixin_declaration extension_declaration enum_declaration",
             "function_signature getter_signature setter_signature constructor_signature"),
    "elixir": ("ex exs", "", ""),
    "lua": ("lua", "", "function_declaration"),
    "zig": ("zig", "", "FnProto TestDecl"),
    "haskell": ("hs", "class", "function bind signature data_type newtype type_synomym"),
    "bash": ("sh bash", "", "function_definition"),
    "sql": ("sql", "", "create_table create_view create_function create_index create_trigger create_type"),
    "terraform": ("tf", "", "block"),
    "proto": ("proto", "message service", "enum rpc"),
}
CODE = """function_body lambda_literal object_literal anonymous_initializer secondary_constructor getter setter
computed_property function_expression function_definition indented_block block Block given_definition
property_declaration anonymous_function""".split()
NAME = re.compile(r"identifier$|^IDENTIFIER$|^STRINGLITERALSINGLE$|_name$|^object_reference$")


def name_node(node):
    if node.type == "block":
        return [child for child in node.children if child.type == "string_lit"][-1:]
    named = node.children_by_field_name("name")[:1] or node.children_by_field_name("pattern")
    return named or [child for child in node.children if NAME.search(child.type)][:1]


def elixir_definition(node):
    """In Elixir's grammar a definition is only a call. Gives its name and whether it holds more."""
    if node.type != "call" or len(node.children) < 2 or not node.children[1].named_children:
        return None
    keyword, head = node.children[0].text.decode(), node.children[1].named_children[0]
    if keyword in ("defmodule", "defprotocol", "defimpl", "describe", "test"):
        return [head], keyword != "test"
    if keyword in ("def", "defp", "defmacro", "defmacrop", "defguard", "defguardp", "defdelegate"):
        while head.type in ("binary_operator", "call"):
            head = head.children[0]
        return [head], False
    return None


def definitions(root, language):
    holders, leaves = (each.split() for each in GRAMMARS[language][1:])
    pending = [root]
    while pending:
        node = pending.pop()
        found = (name_node(node), node.type in holders) if node.type in holders + leaves else None
        if language == "elixir":
            found = elixir_definition(node)
        if found and found[0]:
            yield found[0][0], node
        if found[1] if found else node.type not in CODE:
            pending.extend(node.named_children)


language, folder = sys.argv[1:]
patterns = [f"*.{extension}" for extension in GRAMMARS[language][0].split()]
parser = get_parser(language)
for path in subprocess.check_output(["git", "-C", folder, "ls-files", "-z", *patterns], text=True).split("\0")[:-1]:
    with open(f"{folder}/{path}", "rb") as file:
        tree = parser.parse(file.read())
    for name, node in definitions(tree.root_node, language):
        # Dart's and Zig's grammars put a function's body beside its signature.
        outer = node.parent if node.parent.type == "method_signature" else node
        body = outer.next_named_sibling
        end = body if body and body.type in ("function_body", "Block") else node
        # A block with no brackets takes in the comments that follow it.
        while code := [child for child in end.children if child.text.strip() and not re.search("comment|haddock", child.type)]:
            end = code[-1]
        last = end.start_point[0] + end.text.rstrip().count(b"\n") + 1
        row = {"path": f"{folder}/{path}", "name": name.text.decode(), "line": name.start_point[0] + 1, "lastLine": last}
        print(json.dumps(row))
