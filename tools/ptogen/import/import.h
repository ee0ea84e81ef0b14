/* Reads a graph file, in YAML or JSON, and builds its graph. */
#ifndef PTOGEN_IMPORT_H
#define PTOGEN_IMPORT_H

#include "../ir/graph.h"
#include "document.h"

/* Null after errors. Calls are replaced by their functions' ops. */
graph *read_graph(const node *document, options chosen);

#endif
