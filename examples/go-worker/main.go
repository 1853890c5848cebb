// A turnwire worker on the stdio transport. The agent is in agent.go, and the other files speak the protocol.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// launch is TURNWIRE_LAUNCH. Numbers are floats because 1.0 is an integer on the wire, and none passes 2^53.
type launch struct {
	AgentID         string  `json:"agent_id"`
	Transport       string  `json:"transport"`
	MaxTurns        float64 `json:"max_turns"`
	LifetimeTurns   float64 `json:"lifetime_turns"`
	CurrentRunTurns float64 `json:"current_run_turns"`
	HeartbeatMs     float64 `json:"heartbeat_ms"`
	MaxOutputBytes  float64 `json:"max_output_bytes"`
	MaxOutputLines  float64 `json:"max_output_lines"`
}

func readLaunch() (launch, error) {
	l := launch{AgentID: newID(), Transport: "stdio", HeartbeatMs: 10_000, MaxOutputBytes: 500_000, MaxOutputLines: 5_000}
	if text := os.Getenv("TURNWIRE_LAUNCH"); text != "" {
		if err := json.Unmarshal([]byte(text), &l); err != nil {
			return l, err
		}
	}
	if l.Transport != "stdio" {
		return l, fmt.Errorf("the transport is %q, and this worker has only stdio", l.Transport)
	}
	if l.HeartbeatMs < 1 {
		return l, fmt.Errorf("heartbeat_ms is %v, and must be at least 1", l.HeartbeatMs)
	}
	// A child would take the launch for its own.
	return l, os.Unsetenv("TURNWIRE_LAUNCH")
}

func main() {
	l, err := readLaunch()
	if err != nil {
		fmt.Fprintln(os.Stderr, "can't use TURNWIRE_LAUNCH:", err)
		os.Exit(2)
	}
	// Unless it is asked for, SIGPIPE kills a Go program at a write to a closed standard output.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	terminated := make(chan os.Signal, 1)
	signal.Notify(terminated, syscall.SIGTERM, os.Interrupt)

	w := newWorker(l, os.Stdout)
	// Standard output is for messages alone, so the agent's fmt.Println goes to standard error.
	os.Stdout = os.Stderr
	commands := make(chan command)
	go readCommands(os.Stdin, commands)
	heartbeat := time.NewTicker(time.Duration(l.HeartbeatMs) * time.Millisecond)

	// This loop alone touches the worker and writes its events, so nothing needs a lock.
	w.send("agent.ready", "", w.withCounters(object{"max_turns": l.MaxTurns}))
	for w.exit == nil {
		select {
		case c, open := <-commands:
			if open {
				w.obey(c)
			} else {
				w.stop(object{"reason": "inbox-closed"})
			}
		case text := <-w.said:
			w.stream(text)
		case err := <-w.returned:
			w.endTurn(err)
		case <-heartbeat.C:
			w.send("agent.heartbeat", "", object{})
		case <-terminated:
			w.stop(object{"reason": "cancelled"})
		}
	}
	w.settleTurn()
	w.send("agent.exited", "", w.exit)
}
