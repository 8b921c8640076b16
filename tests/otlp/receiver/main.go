// The OpenTelemetry Collector's own OTLP receiver: `receiver PROTOCOL ADDRESS ROOM`.
// It prints each of the first ROOM batches as a line of OTLP JSON, and refuses the rest.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"

	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"
	"go.opentelemetry.io/collector/receiver/receivertest"
)

type table = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	protocol, address, room := os.Args[1], os.Args[2], must(strconv.Atoi(os.Args[3]))
	sink := must(consumer.NewLogs(func(_ context.Context, batch plog.Logs) error {
		if room--; room < 0 {
			return consumererror.NewPermanent(errors.New("there is no room"))
		}
		_, err := fmt.Printf("%s\n", must(new(plog.JSONMarshaler).MarshalLogs(batch)))
		return err
	}))

	ctx, factory := context.Background(), otlpreceiver.NewFactory()
	config := factory.CreateDefaultConfig()
	settings := table{"protocols": table{protocol: table{"endpoint": address}}}
	must(0, confmap.NewFromStringMap(settings).Unmarshal(config))
	receiver := must(factory.CreateLogs(ctx, receivertest.NewNopSettings(factory.Type()), config, sink))
	must(0, receiver.Start(ctx, componenttest.NewNopHost()))
	fmt.Fprintln(os.Stderr, "listening")
	must(io.Copy(io.Discard, os.Stdin))
}
