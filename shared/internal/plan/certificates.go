package plan

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// This file is about a listener's extra certificates and attributes.

// planAddedCertificates goes by the record too, because a read may still show a certificate that has just been removed.
func (s ResourceState) planAddedCertificates(want model.Listener) (steps []Step) {
	have, record := s.listenerOn(want.Port), s.Record.Status.ListenerRecords[want.Port]
	for _, arn := range want.ExtraCertificates {
		if !slices.Contains(have.Certificates, arn) || !slices.Contains(record.Certificates, arn) {
			add := AddCertificate{Port: want.Port, Certificate: arn}
			steps = append(steps, Step{Key: addCertificateKey(want.Port, arn), Op: add, Needs: []Key{AdditionsKey(want.Port)}})
		}
	}
	return steps
}

// planRemovedCertificates goes by the record alone, because a read may not show a certificate that has just been added.
// ELB does not let go of one that has become the default, so that one stays in the record.
func (s ResourceState) planRemovedCertificates(want model.Listener) (steps []Step) {
	record := s.Record.Status.ListenerRecords[want.Port]
	for _, arn := range lo.Without(record.Certificates, append(slices.Clip(want.ExtraCertificates), want.TLS.Certificate)...) {
		remove := RemoveCertificate{Port: want.Port, Certificate: arn}
		steps = append(steps, Step{Key: certificatesOf(want.Port) + Key("remove/"+arn+"/"), Op: remove, Needs: []Key{addCertificatesKey(want.Port)}})
	}
	return steps
}

func (s ResourceState) guardAddedCertificate(op AddCertificate) Op {
	listener := s.listenerNow(op.Port)
	if op.ListenerARN = listener.ARN; listener.TLS.Certificate == "" {
		return Blocked{}
	}
	return op
}

// guardRemovedCertificate keeps a certificate until the default one, which may be taking over its names, is in place.
func (s ResourceState) guardRemovedCertificate(op RemoveCertificate) Op {
	listener, want := s.listenerNow(op.Port), lo.Must(s.Declaration.Listener(op.Port))
	switch op.ListenerARN = listener.ARN; {
	case listener.TLS.Certificate != want.TLS.Certificate:
		return Blocked{}
	case want.TLS.Certificate == "": // It has gone with the listener's TLS.
		return nil
	}
	return s.awaitGrace("a certificate has just gone from the tags, and stays in case it comes back").insteadOf(op, s.Resource.ARN, model.ListenerTag(op.Port))
}

func (s ResourceState) planListenerAttributes(want model.Listener) []Step {
	if len(want.Attributes)+len(s.Record.Status.ListenerRecords[want.Port].Originals) == 0 {
		return nil
	}
	return []Step{{Key: listenerAttributesKey + Key(fmt.Sprint(want.Port, "/")), Op: SyncListenerAttributes{Port: want.Port, Want: want.Attributes}}}
}

func (s ResourceState) guardListenerAttributes(op SyncListenerAttributes) Op {
	listener, want := s.listenerNow(op.Port), lo.Must(s.Declaration.Listener(op.Port))
	if listener.Protocol != want.Protocol { // Which attributes a listener has depends on its protocol.
		return Blocked{}
	}
	op.ListenerARN = listener.ARN
	return op
}

// othersCertificates returns the extra certificates of the listener that elbsync did not add.
func (s ResourceState) othersCertificates(have model.LiveListener) []string {
	want, _ := s.Declaration.Listener(have.Port)
	ours := s.Record.Status.ListenerRecords[have.Port].Certificates
	return lo.Without(have.Certificates, slices.Concat(ours, want.ExtraCertificates, []string{have.TLS.Certificate})...)
}

// rememberAdditions drops the records of what has gone with its listener, or with the listener's TLS.
func (s ResourceState) rememberAdditions() map[int32]model.ListenerRecord {
	records := map[int32]model.ListenerRecord{}
	for port, record := range s.Record.Status.ListenerRecords {
		want, declared := s.Declaration.Listener(port)
		isNew := s.isNewListener(model.LiveListener{Port: port}) // One stale read can lack both the listener and its tag.
		if !isNew && s.listenerOn(port).TLS.Certificate == "" && want.TLS.Certificate == "" {
			record.Certificates = nil
		}
		if (declared || isNew || s.hasOurListener(port)) && len(record.Certificates)+len(record.Originals)+len(record.Written) > 0 {
			records[port] = record
		}
	}
	// With the table emptied, a declared certificate that is there needs no call to become ours again.
	for _, want := range s.Declaration.Listeners {
		if there := lo.Intersect(want.ExtraCertificates, s.listenerOn(want.Port).Certificates); s.RemembersNothing() && len(there) > 0 {
			records[want.Port] = model.ListenerRecord{Certificates: there}
		}
	}
	return records
}
