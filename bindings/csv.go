package bindings

import (
	"github.com/cuscript/cuscript/internal/sheet"
	"github.com/cuscript/cuscript/runtime"
)

type csvArgs struct {
	Path      runtime.InputPath `json:"path" doc:"The file."`
	Separator string            `json:"separator,omitempty" doc:"One character; by default comma, semicolon, tab or bar, whichever the file uses."`
	Header    int               `json:"header,omitempty" doc:"The header's line; by default the first that fills the table's width." min:"1"`
}

var _ = declare(runtime.Op{
	Name: "csv.read", Kind: runtime.Script, Main: []string{"path"}, Private: true,
	Doc:     "Returns a CSV file's rows as tables of text, keyed by the header. Column names ignore case.",
	Example: `for _, row in ipairs(csv.read("people.csv")) do print(row.city) end`,
}, func(c *runtime.Call, args csvArgs) ([]map[string]string, error) {
	text, err := c.ReadText(args.Path)
	if err != nil {
		return nil, err
	}
	rows, err := sheet.Read(text, sheet.Options{Separator: args.Separator, HeaderLine: args.Header})
	if err != nil {
		return nil, runtime.Errorf(runtime.BadInput, "%s: %v", args.Path, err)
	}
	return rows, nil
})
