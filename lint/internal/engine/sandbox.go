package engine

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/synclint/synclint/lint/internal/jq"
)

// sandboxLimits only back up those that the jq package applies within the worker.
var sandboxLimits = Limits{Time: 20 * time.Second, Memory: 1 << 30}

var sandboxOnce sync.Once

// sandboxJQ has workers run the jq expressions that are not plainly harmless. Rules run those after the Engine's
// own have stopped, so these workers, if any ever starts, last until this process ends.
func sandboxJQ(command []string) {
	sandboxOnce.Do(func() {
		workers := newPool(command, sandboxLimits, runtime.GOMAXPROCS(0))
		jq.UseSandbox(func(query jq.Query) (answer jq.Answer) {
			release, _ := workers.reserve(context.Background()) // That context never ends.
			defer release()
			encoded, err := encoding.Marshal(Request{Query: &query})
			var finished reply
			if err == nil {
				finished, err = workers.run(context.Background(), nil, encoded)
			}
			if err == nil {
				err = decoding.Unmarshal(finished.Result, &answer)
			}
			if exceeded, ok := errors.AsType[limitError](err); ok {
				return jq.Answer{Limit: strings.Replace(string(exceeded), "rendering", "it", 1)}
			} else if err != nil {
				return jq.Answer{Limit: err.Error()}
			}
			return answer
		})
	})
}

func answerQuery(query jq.Query) reply {
	answer := query.Answer()
	data, _ := encoding.Marshal(answer) // It holds only strings.
	// A stopped expression may still be running.
	return reply{Result: data, Spent: answer.Limit != ""}
}
