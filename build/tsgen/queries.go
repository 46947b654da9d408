package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
)

// query is an operation that only reads, with its topics as the source spells them.
type query struct {
	name   string
	topics []ast.Expr
}

// renderQueries writes the names of the queries, and the table of the topics that put each out of date.
func (d *declarations) renderQueries() (string, error) {
	var names, table strings.Builder
	for _, q := range d.queries {
		topics, err := d.topicsOf(q)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&names, "\n  | %s", q.name)
		if len(topics) > 0 {
			fmt.Fprintf(&table, "  %s: [%s],\n", q.name, strings.Join(topics, ", "))
		}
	}
	return fmt.Sprintf(`
/** The operations that only read, and so may be read again at any time. */
export type QueryOp =%s;

/** The topics that put each query out of date. A query that is absent has declared that none does. */
export const outdatedBy: Partial<Record<QueryOp, Topic[]>> = {
%s};
`, names.String(), table.String()), nil
}

// topicsOf gives the quoted values of a query's topics. It accepts only the
// declared constants, because a misspelt string would compile and never match an event.
func (d *declarations) topicsOf(q query) ([]string, error) {
	if len(q.topics) == 0 {
		return nil, fmt.Errorf("the query %s must name its topics, or noTopic", q.name)
	}
	if len(q.topics) == 1 && types.ExprString(q.topics[0]) == "noTopic" {
		return nil, nil
	}
	var values []string
	for _, topic := range q.topics {
		name := types.ExprString(topic)
		value, declared := d.topics[name]
		if !declared {
			return nil, fmt.Errorf("the query %s names %s, but takes only Topic constants, or noTopic alone", q.name, name)
		}
		values = append(values, value)
	}
	return values, nil
}
