package main

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"io"
	"math"
	"strings"
	"time"
)

const maxCounter = 1<<53 - 1

var (
	origins = map[string]bool{"targeted": true, "session": true, "deadline": true, "process": true}
	causes  = map[string]bool{"user": true, "parent": true, "budget": true, "hook": true}
)

type worker struct {
	launch   // Its counters go on from where the launch left them.
	events   *json.Encoder
	used     map[string]bool // The command ids that must never start another turn
	turn     *turn           // nil while idle
	said     chan string     // Text from the running turn
	returned chan error      // The end of the running turn's work
	exit     object          // The payload of agent.exited, once the worker is stopping
}

func newWorker(l launch, output io.Writer) *worker {
	events := json.NewEncoder(output)
	events.SetEscapeHTML(false)
	return &worker{launch: l, events: events, used: map[string]bool{}}
}

func newID() string {
	id := make([]byte, 12)
	if _, err := rand.Read(id); err != nil {
		panic(err)
	}
	return hex.EncodeToString(id)
}

// send writes one event. turnID is empty for an event that belongs to no turn.
func (w *worker) send(kind, turnID string, payload object) {
	event := object{
		"version":    1,
		"type":       kind,
		"message_id": newID(),
		"agent_id":   w.AgentID,
		"timestamp":  time.Now().UTC().Format(time.RFC3339Nano),
		"payload":    payload,
	}
	if turnID != "" {
		event["turn_id"], payload["turn_id"] = turnID, turnID
	}
	if w.events.Encode(event) != nil {
		w.stop(object{"reason": "inbox-closed"})
	}
}

func (w *worker) withCounters(payload object) object {
	payload["lifetime_turns"], payload["current_run_turns"] = w.LifetimeTurns, w.CurrentRunTurns
	return payload
}

// stop ends the main loop. The first reason wins.
func (w *worker) stop(exit object) {
	if w.exit == nil {
		w.exit = exit
	}
}

func (w *worker) obey(c command) {
	if c.err != nil {
		w.send("error", "", object{"message": c.err.Error()})
		return
	}
	payload, _ := c.message["payload"].(object)
	switch kind := c.message["type"].(string); kind {
	case "turn.start":
		commandID, _ := c.message["message_id"].(string)
		w.admit(commandID, payload)
	case "turn.cancel":
		if target := c.message["turn_id"]; w.turn != nil && (target == nil || target == w.turn.id) {
			cause, _ := payload["cause"].(string)
			w.turn.cancel(cause)
		}
	case "agent.ping":
		w.send("agent.heartbeat", "", object{})
	case "agent.shutdown":
		if !isAbsentOr[object](c.message["payload"]) || !isAbsentOr[string](payload["origin"]) {
			w.send("error", "", object{"message": "the payload must be an object, and its origin a string"})
		} else if origin, _ := payload["origin"].(string); origins[origin] {
			w.stop(object{"reason": "shutdown", "origin": origin})
		} else {
			w.stop(object{"reason": "shutdown"})
		}
	default:
		w.send("error", "", object{"message": "unknown command: " + prefix(kind, 100)})
	}
}

// admit makes the specification's five tests, in their order.
func (w *worker) admit(commandID string, payload object) {
	refuse := func(reason, message string) {
		w.send("error", "", object{"code": "turn_rejected", "reason": reason, "command_id": commandID, "message": message})
	}
	prompt, _ := payload["prompt"].(string)
	newRun := payload["new_run"] == true
	switch {
	case commandID != "" && w.used[commandID]:
	case strings.TrimSpace(prompt) == "" || !isAbsentOr[bool](payload["new_run"]):
		refuse("invalid_payload", "prompt must be a string that is not blank, and new_run a boolean")
	case w.turn != nil:
		refuse("busy", "a turn is running")
	case !newRun && w.MaxTurns > 0 && w.CurrentRunTurns >= w.MaxTurns:
		const message = "the run has used up its turns"
		w.used[commandID] = true
		refuse("max_turns", message)
		failure := object{"code": "max_turns", "message": message}
		w.sendResult(newID(), object{"command_id": commandID, "status": "failed", "error": failure})
	default:
		w.used[commandID] = true
		if newRun {
			w.CurrentRunTurns = 0
		}
		w.LifetimeTurns = math.Min(w.LifetimeTurns+1, maxCounter)
		w.CurrentRunTurns = math.Min(w.CurrentRunTurns+1, maxCounter)
		w.startTurn(commandID, prompt)
	}
}
