package artifact

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	goimage "image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/internal/chrome"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/writer"
	"osagent/backend/internal/writer/fonts"
	"osagent/backend/model"
	"osagent/internal/testenv"
)

// world is a workspace with the tools, in a real sandbox view.
type world struct {
	*testing.T
	Studio
	policy  sandbox.Policy
	effects agent.Effects
}

type arguments map[string]any

func newWorld(t *testing.T) *world {
	data := testenv.DataDir(t)
	home := filepath.Dir(string(data))
	w := &world{T: t, policy: sandbox.Policy{Workspace: filepath.Join(home, "work"), Session: data.Session("mine"), Home: home, Data: data}}
	w.Studio = Studio{
		Shelf: Shelf(filepath.Join(w.policy.Session, "artifacts")), Disk: w.policy.View, MaxOutput: 16000,
		Writer: writer.Writer{Fonts: fonts.Installed, Print: chrome.Place{}.Print},
	}
	sales := "Order ID,Date,Region,Product,Units,Unit price,Revenue\n"
	for i := range 36 {
		price := []float64{19.5, 42, 7.25}[i%3]
		sales += fmt.Sprintf("%d,2025-%02d-%02d,%s,%s,%d,$%.2f,\"$%.2f\"\n", 1001+i, i/6+1, i%6*4+2,
			[]string{"North", "South", "East", "West"}[i%4], []string{"Kettle", "Grinder", "Filter"}[i%3], 10+i*7%23, price, price*float64(10+i*7%23))
	}
	w.write("sales.csv", sales)
	picture := goimage.NewRGBA(goimage.Rect(0, 0, 480, 200))
	for i := range 480 * 200 {
		picture.Set(i%480, i/480, color.RGBA{uint8(i % 480 / 2), uint8(i / 480), 180, 255})
	}
	var encoded bytes.Buffer
	testenv.Must(t, png.Encode(&encoded, picture))
	w.write("my shop.png", encoded.String())
	return w
}

func (w *world) path(name string) string    { return filepath.Join(w.policy.Workspace, name) }
func (w *world) write(name, content string) { testenv.Write(w, w.path(name), content) }
func (w *world) read(name string) string    { return testenv.Read(w, w.path(name)) }

func (w *world) call(tool string, input arguments) (result agent.Result) {
	encoded, err := json.Marshal(input)
	testenv.Must(w, err)
	turn, stop := context.WithCancel(w.Context())
	defer stop()
	session := agent.New(agent.Config{
		Findable: w.Tools(),
		OnEvent: func(event agent.Event) {
			if end, refused := event.(agent.ToolEnd); refused {
				result = end.Result
				stop()
			}
		},
		Gate: func(ctx context.Context, _ agent.Call, effects agent.Effects, run func(context.Context) agent.Result) (agent.Result, error) {
			w.effects, result = effects, run(ctx)
			return result, agent.ErrPaused // so that no model is needed
		},
	})
	asked := model.Message{Role: model.Assistant, ToolCalls: []model.ToolCall{{ID: "call", Name: "artifact_" + tool, Arguments: string(encoded)}}}
	_, _ = session.Resume(turn, []model.Message{{Role: model.User, Content: "go"}, asked})
	return result
}

// does makes a call that must succeed and tell the model these things.
func (w *world) does(tool string, input arguments, parts ...string) agent.Result {
	w.Helper()
	result := w.call(tool, input)
	if result.Status != agent.Succeeded {
		w.Fatalf("%s %v: %s", tool, input, result.Content)
	}
	w.has(result.Content, parts...)
	return result
}

// refuses makes a call that must fail for this reason, and leave its file alone.
func (w *world) refuses(tool string, input arguments, reason string) {
	w.Helper()
	before, _ := os.ReadFile(w.path(input["path"].(string)))
	result := w.call(tool, input)
	if after, _ := os.ReadFile(w.path(input["path"].(string))); result.Status != agent.Failed || !strings.Contains(result.Display.Text, reason) || !bytes.Equal(before, after) {
		w.Errorf("%s %.300s should fail with %q: %s", tool, fmt.Sprint(input), reason, result.Content)
	}
}

// has checks for each part or, if that starts with "not ", for its absence.
func (w *world) has(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if sought, unwanted := strings.CutPrefix(part, "not "); strings.Contains(text, sought) == unwanted {
			w.Errorf("want %q in:\n%.3000s", part, text)
		}
	}
}

const report = `# Sales report

Revenue came to **{{SELECT sum(Revenue) FROM data}}** from {{SELECT count(*) FROM data}} orders. *Grinders* led, as [our site](https://example.com/?a=1&b=2) says, and ~~kettles~~ ` + "`filters`" + ` trailed. Ελληνικά, Русский, Tiếng Việt & <tags>.

## By region

` + "```sql\nSELECT Region, sum(Units) AS units, sum(Revenue) AS revenue FROM data GROUP BY 1\n```" + `

## By month

` + "```chart line Revenue by month\nSELECT substr(Date, 1, 7) AS Month, sum(Revenue) FROM data GROUP BY 1\n```" + `

## Next steps

1. Restock the grinders, which sold out twice in the spring and are likely to do so again before the autumn
   - Ask for a quote
   - Book the van
2. Review prices

> Customers ask for a larger kettle.

Notes: Mention the van.

## Product mix

- Grinders bring in most
- Filters bring people back

` + "```chart pie\nSELECT Product, sum(Revenue) FROM data GROUP BY 1\n```" + `

## Our shop

![The shop front](my%20shop.png)

### Opening the till

` + "```\ntill --open\n  --float 200\n```"

const eastAsian = "# 销售报告\n\n本季度销售额增长了百分之十二，其中**华东地区**贡献最大。我们计划在下个季度继续扩大市场份额，并推出三款新产品，以满足客户不断变化的需求。\n\n| 地区 | 销售额 |\n|---|---|\n| 华东 | 1200 |\n| 华南 | 950 |\n"

const rightToLeft = "# تقرير المبيعات\n\nارتفعت المبيعات بنسبة 12% مع OSagent في هذا الربع.\n\n- שלום עולם\n- البند الثاني\n\nनमस्ते दुनिया, हिन्दी में लिखी गई पंक्ति।\n\n| المنطقة | المبيعات |\n|---|---|\n| الشمال | 1200 |\n| الجنوب | 950 |\n"

const budget = "## Budget\n\n| Item | Count | Price | Cost |\n|---|---|---|---|\n| Desks | 4 | €249.50 | =B2*C2*1 |\n| Chairs | 10 | €89 | =b3*c3 |\n| 007 | 2 | €15 | =ROUND(B4*C4, 2) |\n\nPrices are before tax."

// makeSamples writes one Office file of each kind for each script.
func (w *world) makeSamples() {
	for _, ending := range []string{".docx", ".pptx"} {
		w.does("create", arguments{"path": "report" + ending, "content": report, "data": "sales.csv", "totals": true}, "$17,", "; 36")
	}
	for _, ending := range []string{".docx", ".pptx", ".xlsx"} {
		w.does("create", arguments{"path": "east" + ending, "content": eastAsian, "chart": "bar"})
		w.does("create", arguments{"path": "leftward" + ending, "content": rightToLeft, "totals": true})
	}
	w.does("create", arguments{"path": "sales.xlsx", "data": "sales.csv", "totals": true, "chart": "bar"}, "sheets Summary, Data", `summed by "Region"`)
	w.does("create", arguments{"path": "budget.xlsx", "content": budget, "formulas": true, "totals": true, "chart": "pie"})
}
