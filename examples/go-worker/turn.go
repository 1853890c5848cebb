package main

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	marker          = "...[output truncated]"
	maxSummaryBytes = 4096
	// JSON spends up to 6 bytes on one byte of text, so this much always fits in a line.
	maxTextBytes = 2 << 20
	// The host kills a worker 10 s after a shutdown, and the result must be out by then.
	settleTime = 5 * time.Second
)

type turn struct {
	id, commandID string
	output        strings.Builder
	interrupt     context.CancelFunc
	canceled      bool
	cause         string
}

func (t *turn) cancel(cause string) {
	if !t.canceled {
		t.canceled, t.cause = true, cause
		t.interrupt()
	}
}

func (w *worker) startTurn(commandID, prompt string) {
	ctx, interrupt := context.WithCancel(context.Background())
	// Each turn has channels of its own, so a goroutine that outlives it can't speak in the next.
	said, returned := make(chan string), make(chan error, 1)
	w.turn, w.said, w.returned = &turn{id: newID(), commandID: commandID, interrupt: interrupt}, said, returned
	w.send("turn.started", w.turn.id, w.withCounters(object{"command_id": commandID, "step": w.LifetimeTurns}))

	work := answer
	if isScript(prompt) {
		work = actOut
	}
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				returned <- fmt.Errorf("panic: %v", cause)
			}
		}()
		returned <- work(ctx, prompt, func(text string) {
			select {
			case said <- strings.ToValidUTF8(text, "\uFFFD"):
			case <-ctx.Done():
			}
		})
	}()
}

func (w *worker) stream(text string) {
	if w.turn.output.Len() <= maxTextBytes {
		w.turn.output.WriteString(text)
	}
	for text != "" {
		delta := prefix(text, maxTextBytes)
		w.send("message.delta", w.turn.id, object{"delta": delta})
		text = text[len(delta):]
	}
}

func (w *worker) endTurn(err error) {
	t := w.turn
	t.interrupt()
	w.turn, w.said, w.returned = nil, nil, nil

	output := t.output.String()
	firstLine, _, _ := strings.Cut(output, "\n")
	result := object{
		"command_id": t.commandID,
		"status":     "succeeded",
		"output":     cut(output, int(math.Min(w.MaxOutputBytes, maxTextBytes)), int(math.Min(w.MaxOutputLines, maxTextBytes))),
		"summary":    prefix(strings.TrimSuffix(firstLine, "\r"), maxSummaryBytes),
	}
	if t.canceled {
		result["status"] = "canceled"
		if causes[t.cause] {
			result["cause"] = t.cause
		}
	} else if err != nil {
		result["status"], result["error"] = "failed", object{"message": prefix(err.Error(), 64<<10)}
	}
	w.sendResult(t.id, result)
}

func (w *worker) sendResult(turnID string, result object) {
	w.send("turn.result", turnID, result)
	if w.exit == nil {
		w.send("agent.idle", turnID, w.withCounters(object{}))
	}
}

// settleTurn cancels the running turn of a worker that is stopping, and gives its work some time to clean up.
func (w *worker) settleTurn() {
	if w.turn == nil {
		return
	}
	w.turn.cancel("")
	select {
	case <-w.returned:
	case <-time.After(settleTime):
	}
	w.endTurn(nil)
}

// cut fits text into both caps. The marker ends the last line that is kept.
func cut(text string, maxBytes, maxLines int) string {
	lines := strings.SplitN(strings.TrimSuffix(text, "\n"), "\n", maxLines+1)
	if len(text) <= maxBytes && len(lines) <= maxLines {
		return text
	}
	if len(lines) > maxLines {
		text = strings.Join(lines[:maxLines], "\n")
	}
	if maxBytes < len(marker) {
		return prefix(text, maxBytes)
	}
	return prefix(text, maxBytes-len(marker)) + marker
}

// prefix is the start of text, in at most size bytes and in whole characters.
func prefix(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
