// node build.mjs FOLDER: bundles the panel with the packages in FOLDER/node_modules, and writes
// FOLDER/files.inc, the table that src/web/files.cpp includes.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, extname, join, resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";

const TYPES = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".woff2": "font/woff2",
};
const BUNDLED = ["preact", "diff", "lucide-preact", "@fontsource-variable/inter"];

const folder = resolve(argv[2]);
const packages = join(folder, "node_modules");
const source = (name) => fileURLToPath(new URL(`src/${name}`, import.meta.url));

function bundle() {
  const { outputFiles } = createRequire(join(folder, "package.json"))("esbuild").buildSync({
    entryPoints: { app: source("main.tsx") },
    nodePaths: [packages],
    outdir: folder,
    write: false,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    charset: "utf8",
    legalComments: "none",
    banner: { js: "/* Licences: licenses.txt */" },
    loader: { ".woff2": "file" },
    assetNames: "[name]",
  });
  return outputFiles.map((file) => [basename(file.path), file.contents]);
}

function licences() {
  const texts = BUNDLED.map(
    (name) => `${name}\n\n${readFileSync(join(packages, name, "LICENSE"))}`,
  );
  return Buffer.from(texts.join("\n\n"));
}

function row([name, bytes]) {
  const path = name === "index.html" ? "/" : `/panel/${name}`;
  const etag = createHash("sha256").update(bytes).digest("hex").slice(0, 24);
  const escaped = Array.from(bytes, (byte) => `\\${byte.toString(8)}`).join("");
  return `{"${path}", "${TYPES[extname(name)]}", "\\"${etag}\\"", "${escaped}"sv},\n`;
}

const files = [
  ...["index.html", "icon.svg"].map((name) => [name, readFileSync(source(name))]),
  ["licenses.txt", licences()],
  ...bundle(),
];
writeFileSync(join(folder, "files.inc"), files.map(row).join(""));
