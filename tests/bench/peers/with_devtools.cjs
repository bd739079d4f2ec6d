// Loads a snapshot with Chrome DevTools' code, finds its dominators and groups its objects.
const { createReadStream } = require("node:fs");

import(require.resolve("heap-snapshot-toolkit")).then(async ({ parse }) => {
  const snapshot = await parse(createReadStream(process.argv[2], "utf-8"));
  snapshot.aggregatesWithFilter({});
  console.log("snapshot.nodes", snapshot.nodeCount);
  console.log("snapshot.edges", snapshot.containmentEdges.length / snapshot.edgeFieldsCount);
  console.log("snapshot.size", snapshot.totalSize);
});
