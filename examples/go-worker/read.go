package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"unicode/utf8"
)

const (
	maxLineBytes = 16 << 20
	maxDepth     = 256
	bom          = "\uFEFF"
)

// object is a JSON object. Commands are not read into structs, which would take an unknown "Prompt" for "prompt".
type object = map[string]any

// command is a line of input: a message, or the reason why it is none.
type command struct {
	message object
	err     error
}

// readCommands sends each line that is not blank, and closes the channel at the end of the input.
func readCommands(input io.Reader, commands chan<- command) {
	defer close(commands)
	reader := bufio.NewReaderSize(input, 64<<10)
	for first := true; ; first = false {
		line, err := readLine(reader)
		if first {
			line = bytes.TrimPrefix(line, []byte(bom))
		}
		line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
		if len(line) > maxLineBytes || len(bytes.TrimSpace(line)) > 0 {
			message, err := decode(line)
			commands <- command{message, err}
		}
		if err != nil {
			return
		}
	}
}

// readLine reads up to the next LF. Of a line that is too long, it keeps only enough to show that.
func readLine(reader *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		piece, err := reader.ReadSlice('\n')
		if len(line) <= len(bom)+maxLineBytes+len("\r\n") {
			line = append(line, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func decode(line []byte) (object, error) {
	if len(line) > maxLineBytes {
		return nil, errors.New("the line is longer than 16 MiB")
	}
	if !utf8.Valid(line) || !json.Valid(line) {
		return nil, errors.New("the line is not JSON in UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber() // An unknown field may hold a number that no float64 can.
	var message object
	if decoder.Decode(&message) != nil || !is[string](message["type"]) {
		return nil, errors.New("the line is not an object with a string type")
	}
	if depth(message) > maxDepth {
		return nil, errors.New("the line nests deeper than 256 levels")
	}
	number, _ := message["version"].(json.Number)
	if version, _ := number.Float64(); version != 1 {
		return nil, errors.New("this worker speaks only version 1")
	}
	return message, nil
}

func depth(value any) int {
	deepest := 0
	visit := func(inner any) {
		if d := depth(inner); d > deepest {
			deepest = d
		}
	}
	switch value := value.(type) {
	case object:
		for _, inner := range value {
			visit(inner)
		}
	case []any:
		for _, inner := range value {
			visit(inner)
		}
	default:
		return 0
	}
	return deepest + 1
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func isAbsentOr[T any](value any) bool {
	return value == nil || is[T](value)
}
